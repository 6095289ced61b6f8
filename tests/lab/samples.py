"""Made-up weather files, from 1 March 2013."""

from datetime import UTC, datetime, timedelta

START = datetime(2013, 3, 1, tzinfo=UTC)
KNMI_HEADER = "SOURCE: a test\n\nT = temperature, in tenths\n\n# STN,YYYYMMDD,   HH,   FH,    T,   RH,    N,    U,    M,    S,    O\n\n"  # noqa: E501


def knmi_text(days, skip=(), rows=None):
    """`rows` gives some hours their own FH, T, RH, N, U, M, S and O."""
    lines = []
    for hour in (each for each in range(24 * days) if each not in skip):
        usual = (
            hour % 70,
            40 + hour % 24 * 3 + hour // 24 % 99,
            hour % 11 // 10,
            hour % 9,
            70,
            0,
            0,
            0,
        )
        cells = (260, f"{START + timedelta(hours=hour):%Y%m%d}", hour % 24 + 1)
        lines.append(",".join(f"{each:>5}" for each in (*cells, *(rows or {}).get(hour, usual))))
    return KNMI_HEADER + "\n".join(lines) + "\n"


def meteo_answer(hours=4, offset=3600, unix=False, wind=("km/h", 18), heat=("°C", 10)):
    instants = [START + timedelta(hours=hour) for hour in range(hours)]
    local = [f"{each + timedelta(seconds=offset):%Y-%m-%dT%H:%M}" for each in instants]
    series = {
        "time": [int(each.timestamp()) for each in instants] if unix else local,
        "temperature_2m": [heat[1]] * hours,
        "relative_humidity_2m": [80] * hours,
        "weather_code": [(0, 2, 61, 99)[hour % 4] for hour in range(hours)],
        "wind_speed_10m": [wind[1]] * hours,
    }
    units = dict(zip(series, ("", heat[0], "%", "wmo code", wind[0]), strict=True))
    return {"utc_offset_seconds": offset, "hourly_units": units, "hourly": series}


def meteo_csv(answer):
    header = (f"{name} ({unit})" if unit else name for name, unit in answer["hourly_units"].items())
    rows = (",".join(map(str, row)) for row in zip(*answer["hourly"].values(), strict=True))
    title = f"latitude,longitude,utc_offset_seconds\n52.1,5.2,{answer['utc_offset_seconds']}\n"
    return "\n".join([title, ",".join(header), *rows]) + "\n"
