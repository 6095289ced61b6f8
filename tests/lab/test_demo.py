def test_the_demo_coaches_a_simulated_person_and_leaves_the_home_alone(scop):
    assert "simulated" in scop("demo")
    days = scop.json("demo", "--weeks", 3)["days"]
    assert len(days) == 21
    assert any(day["workouts"] for day in days)
    assert any(message["status"] == "sent" for day in days for message in day["messages"])
    assert not scop.home.exists()
