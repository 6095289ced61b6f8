BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'scop','create_tables','2027-01-04 13:11:56.957156+00:00');
INSERT INTO "_sqlite_migrations" VALUES(2,'scop','hear_replies','2027-01-04 13:11:56.958610+00:00');
INSERT INTO "_sqlite_migrations" VALUES(3,'scop','format_1','2027-01-04 13:11:56.958901+00:00');
CREATE TABLE button_key (key blob not null);
INSERT INTO "button_key" VALUES(X'2F3B3391A0C5DFB753F50D9BC2A03A6E932B1308529CEB5191C8D6D815543F6B');
CREATE TABLE checkpoints (
            day text not null,  -- the morning that the state is for
            brick text not null,
            state text not null,  -- JSON
            primary key (day, brick)
        );
INSERT INTO "checkpoints" VALUES('2026-12-23','filter "particles" 3528a768d389','{"values":{"dtype":"<f4","shape":[9,10],"data":"lpMYP+hBPj+GoRY/khuIPvT2lT4Cx54+KHmOPRbyAj+ZSNI+bj3ZPhiBiD7BRbg9i0hDPvxp3TywIMs7gKXEPSZ7lD2TOaE+ZnUJPW52RT44wJU+JWYzP+8NID+yl9M+PAO/Pr3eMD47tdg+nsUrP6+uHj/Nu0w/Cm+2PcCDUz1s0wg+30wLPjY3uT04Y7o9863uPbG3Fj6Gu309yU5iPbnNkD0zYh095IULPgAAAAAAAAAAaMnxPTLYeT3Q53w8+ikYPQAAAAB2nDU/8TJUP6TlLD9qtxQ/zLMvPzAqJz/7wBY/84RPP25Q0D5+CNY+DnqBPx10FT8vISq+YNJFP040PT+1c1E/ER4nP07VcT+K6+g+dBoePyW7Sj2DCJA9l1DnPXcGmj7pvKs+WISWPtEmkz7OIBU+FstfPihOLz5j+yC/x9+Avlv/qj5iBrw93rt+PUbxhD2CMIU9s66QPeCM0D4K/Os+"},"weights":{"dtype":"<f4","shape":[10],"data":"vnqCPaAROT1IJog96akUPqTEEz6HB/89+3ohPipnSD2o9sc9S9HZPQ=="}}');
INSERT INTO "checkpoints" VALUES('2026-12-23','risk "rhythm" a6a6b4c5849b','{"levels":[0.006305039478318694,0.08552315624999998,0.08749999999999997],"weekdays":[[-0.05059062272727272,-0.012028689630681818],[-0.04642292336956521,-0.011011140285326088],[-0.0369995294117647,-0.008206985294117647],[-0.034159999999999996,-0.007570075757575756],[-0.031743157894736834,-0.007028782894736841],[-0.062183261538461536,-0.014880468749999997],[-0.05570339999999999,-0.0132828125]],"gaps":[0.0,0.0,-0.03902681173977481],"gap":21,"days":18,"evidence":0.0,"information":0.0}');
INSERT INTO "checkpoints" VALUES('2026-12-23','timing "hard_core" 2b5bbdae5e5f','{"delivered":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"followed":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}');
INSERT INTO "checkpoints" VALUES('2026-12-23','tone "favourite" 67c5385ccaaa','{"weights":{"dtype":"<f8","shape":[10],"data":"/Knx0k1ioD+amZmZmZnJP0w3iUFg5dA/61G4HoXr0T/6fmq8dJOYP/yp8dJNYoA/mpmZmZmZqT9MN4lBYOWwP+tRuB6F67E/+n5qvHSTeD8="}}');
INSERT INTO "checkpoints" VALUES('2026-12-23','shield rule "injury" fd16529f8e4b','{"injured_until":null,"back_on":null}');
INSERT INTO "checkpoints" VALUES('2026-12-23','shield rule "return" c5c825e5c85e','{"days":18,"ended":null}');
INSERT INTO "checkpoints" VALUES('2026-12-23','shield rule "after_pause" 918468e5ee4e','{"days":0,"ended":null}');
INSERT INTO "checkpoints" VALUES('2026-12-23','shield rule "ignored" e3925ce24725','{"reminders":0,"days":0,"backed_off_on":null,"last_reminded_on":"0001-01-01"}');
INSERT INTO "checkpoints" VALUES('2027-01-05','filter "particles" 3528a768d389','{"values":{"dtype":"<f4","shape":[9,10],"data":"8v0BP5IoVT+ymxE/sM64Pt6SYz5k3Ks+Pm5lPgY/zD5E6LM+m9ziPqk94z5lBdQ9jk4rPngBMz6SEaI9AAAAACHpyz0WU3Y+0GCUPp2/az75MNQ9CDpBPw1ADT+jDuw+9zzoPtw4Vz6eP+4+9oM3P4V45j7J0Sw/Cc6gPYog9z1XUxA+lpFSPq9RNT7TWq49SqnIPQDHKT7yh5U+nf8UPkmmEj6Fzsg99B+PPeknyzymocY98LlSPeXTDD7NF/E9ZKTPPE5Qnz3l6SY/EPZaP0o5MD97Cgs/Eh04P3qjJT9S6hE/Sog9P6uItz6HFRI/xx2CP8ed+T7I9SG+EuJCP5etWT9CKkk/KKkoPzkDcj9CtAw/tPAeP2BTYD3UseQ9JdEgPopBgj6QJ6g+QEyRPv0LuT4CbUc+BQBFPmQRSD5dWyC/DI5mvp4Qlz6ZKr49DNCwPRk1obswA9I9IQqrPfjWuT6/H98+"},"weights":{"dtype":"<f4","shape":[10],"data":"BH/EPCMJGzyi7jI9zgDxPQ85UD63Xw8+AxyTPjuuAD0PJ249uvqtPQ=="}}');
INSERT INTO "checkpoints" VALUES('2027-01-05','risk "rhythm" a6a6b4c5849b','{"levels":[0.14494690637706262,0.11797929007575975,0.10942658615757601],"weekdays":[[-0.07141596899861673,-0.018413076283326175],[-0.05353171528241917,-0.013377433177609975],[-0.04994362380781228,-0.012442894608130315],[-0.046838832819774606,-0.011639477581809695],[-0.0441136278734491,-0.010938416637577664],[0.15871881735280802,0.031148472495186923],[-0.07034274818363996,-0.01856846608704956]],"gaps":[-0.0037714005311629928,-0.00435107518715014,-0.016566952325087467],"gap":1,"days":31,"evidence":0.0,"information":0.0}');
INSERT INTO "checkpoints" VALUES('2027-01-05','timing "hard_core" 2b5bbdae5e5f','{"delivered":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0],"followed":[0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0,0.0]}');
INSERT INTO "checkpoints" VALUES('2027-01-05','tone "favourite" 67c5385ccaaa','{"weights":{"dtype":"<f8","shape":[10],"data":"4zvUjqeXoD+StYVRNrzJP6WNfb4L3NA/CsM58n+/0T8JznCJ4oWYP675T/QM1oA/Ifa8PXROqj/C3UrLZByxPwrDOfJ/v7E/01k+VnvjeD8="}}');
INSERT INTO "checkpoints" VALUES('2027-01-05','shield rule "injury" fd16529f8e4b','{"injured_until":null,"back_on":null}');
INSERT INTO "checkpoints" VALUES('2027-01-05','shield rule "return" c5c825e5c85e','{"days":0,"ended":"2026-12-26"}');
INSERT INTO "checkpoints" VALUES('2027-01-05','shield rule "after_pause" 918468e5ee4e','{"days":0,"ended":null}');
INSERT INTO "checkpoints" VALUES('2027-01-05','shield rule "ignored" e3925ce24725','{"reminders":0,"days":0,"backed_off_on":null,"last_reminded_on":"0001-01-01"}');
CREATE TABLE context (
            day text not null,
            source text not null,
            body text not null,  -- JSON
            recorded_at text not null,
            removed_at text
        );
INSERT INTO "context" VALUES('2027-01-04','watch','{"slots":[],"busy":[["2027-01-04T11:00:00+00:00","2027-01-04T12:00:00+00:00"]],"readiness":0.5,"overloaded":null,"pause":null,"extra":{"rain":[1]}}','2027-01-04T07:00:00+00:00',NULL);
INSERT INTO "context" VALUES('2027-01-05','watch','{"slots":[],"busy":[["2027-01-05T11:00:00+00:00","2027-01-05T12:00:00+00:00"]],"readiness":0.5,"overloaded":null,"pause":null,"extra":{"rain":[1]}}','2027-01-05T07:00:00+00:00',NULL);
INSERT INTO "context" VALUES('2027-01-06','watch','{"slots":[],"busy":[["2027-01-06T11:00:00+00:00","2027-01-06T12:00:00+00:00"]],"readiness":0.5,"overloaded":null,"pause":null,"extra":{"rain":[1]}}','2027-01-06T07:00:00+00:00',NULL);
INSERT INTO "context" VALUES('2027-01-08','watch','{"slots":[],"busy":[["2027-01-08T11:00:00+00:00","2027-01-08T12:00:00+00:00"]],"readiness":0.5,"overloaded":null,"pause":null,"extra":{"rain":[1]}}','2027-01-08T07:00:00+00:00',NULL);
INSERT INTO "context" VALUES('2027-01-09','watch','{"slots":[],"busy":[["2027-01-09T11:00:00+00:00","2027-01-09T12:00:00+00:00"]],"readiness":0.5,"overloaded":null,"pause":null,"extra":{"rain":[1]}}','2027-01-09T07:00:00+00:00',NULL);
INSERT INTO "context" VALUES('2027-01-10','watch','{"slots":[],"busy":[["2027-01-10T11:00:00+00:00","2027-01-10T12:00:00+00:00"]],"readiness":0.5,"overloaded":null,"pause":null,"extra":{"rain":[1]}}','2027-01-10T07:00:00+00:00',NULL);
CREATE TABLE coverage (
            source text not null,
            first text not null,
            last text not null,
            recorded_at text not null,
            removed_at text
        );
INSERT INTO "coverage" VALUES('log 2026-12-05 2027-01-02','2026-12-05','2027-01-02','2027-01-04T06:00:00+00:00',NULL);
INSERT INTO "coverage" VALUES('trackers','2027-01-02','2027-01-02','2027-01-04T07:00:00+00:00','2027-01-05T07:00:00+00:00');
INSERT INTO "coverage" VALUES('trackers','2027-01-02','2027-01-03','2027-01-05T07:00:00+00:00','2027-01-06T07:00:00+00:00');
INSERT INTO "coverage" VALUES('trackers','2027-01-02','2027-01-04','2027-01-06T07:00:00+00:00','2027-01-08T07:00:00+00:00');
INSERT INTO "coverage" VALUES('trackers','2027-01-02','2027-01-06','2027-01-08T07:00:00+00:00','2027-01-09T07:00:00+00:00');
INSERT INTO "coverage" VALUES('trackers','2027-01-02','2027-01-07','2027-01-09T07:00:00+00:00','2027-01-10T07:00:00+00:00');
INSERT INTO "coverage" VALUES('trackers','2027-01-02','2027-01-08','2027-01-10T07:00:00+00:00',NULL);
CREATE TABLE decisions (
            id integer primary key,
            day text not null,
            made_at text not null,
            settings_id integer not null references settings,
            body text not null,  -- JSON
            voided_at text
        );
INSERT INTO "decisions" VALUES(1,'2027-01-04','2027-01-04T07:00:00+00:00',1,'{"day":"2027-01-04","made_at":"2027-01-04T07:00:00+00:00","reason":"Left alone, the risk that you do not train is 69%. The coach chose 1 reminder.","available":true,"excused":false,"tracked":true,"p0":0.6931977570056915,"floor":0,"utilities":{},"propensity":{"0":0.0,"1":1.0,"2":0.0,"3":0.0,"4":0.0,"5":0.0,"6":0.0},"drawn_dose":1,"times":["09:00"],"tone":["encouraging"],"dose_probability":1.0,"times_probability":1.0,"tone_probability":0.4925868987103877,"instants":["2027-01-04T08:00:00+00:00"],"hourly_chance":{"09:00":1.0},"first_tone_chances":{"celebration":0.05734570882626261,"encouraging":0.4925868987103877,"neutral":0.35035267466361475,"firm":0.09070497704026159,"hard":0.009009740759473361},"workout_chance_silent":0.30680224299430847,"workout_chance_reminded":0.3190403878688812,"state":{"motivation":{"mean":0.33062121272087097,"std":0.19039836525917053},"habit":{"mean":0.17090554535388947,"std":0.15427753329277039},"receptivity":{"mean":0.5588032603263855,"std":0.16237054765224457},"weariness":{"mean":0.09575743228197098,"std":0.03146547079086304},"fatigue":{"mean":0.07949227094650269,"std":0.037931352853775024},"reliability":{"mean":0.48461487889289856,"std":0.16318979859352112}},"limits":[{"rule":"window","reason":"messages keep to your window","dose":null,"ceiling":null},{"rule":"busy","reason":"your calendar says that you are busy","dose":null,"ceiling":null},{"rule":"weekly_cap","reason":"your limit is 14 reminders a week","dose":14,"ceiling":null},{"rule":"daily_cap","reason":"your limit is 6 reminders a day","dose":6,"ceiling":null}],"open_spans":[["2027-01-04T07:00:00+00:00","2027-01-04T11:00:00+00:00"],["2027-01-04T12:00:00+00:00","2027-01-04T20:00:00+00:00"]],"policy_stamp":"","rolls":{"dose":[0.4982645599836901],"times":[0.7836036762584965],"tone":[0.2772398769873674]},"settings":{}}',NULL);
INSERT INTO "decisions" VALUES(2,'2027-01-05','2027-01-05T07:00:00+00:00',2,'{"day":"2027-01-05","made_at":"2027-01-05T07:00:00+00:00","reason":"Left alone, the risk that you do not train is 77%. The coach chose 1 reminder.","available":true,"excused":false,"tracked":true,"p0":0.769482589914815,"floor":0,"utilities":{},"propensity":{"0":0.0,"1":1.0,"2":0.0,"3":0.0,"4":0.0,"5":0.0,"6":0.0},"drawn_dose":1,"times":["09:00"],"tone":["neutral"],"dose_probability":1.0,"times_probability":1.0,"tone_probability":0.7458723044203115,"instants":["2027-01-05T08:00:00+00:00"],"hourly_chance":{"09:00":1.0},"first_tone_chances":{"firm":0.058824263353204106,"neutral":0.7458723044203115,"encouraging":0.19530343222648444},"workout_chance_silent":0.23051741008518506,"workout_chance_reminded":0.2778701848491737,"state":{"motivation":{"mean":0.36196470260620117,"std":0.19419145584106445},"habit":{"mean":0.18813496828079224,"std":0.14802859723567963},"receptivity":{"mean":0.5590745806694031,"std":0.18019379675388336},"weariness":{"mean":0.1169692724943161,"std":0.030398529022932053},"fatigue":{"mean":0.09632372856140137,"std":0.04420916363596916},"reliability":{"mean":0.4854017496109009,"std":0.179997980594635}},"limits":[{"rule":"window","reason":"messages keep to your window","dose":null,"ceiling":null},{"rule":"busy","reason":"your calendar says that you are busy","dose":null,"ceiling":null},{"rule":"weekly_cap","reason":"your limit is 14 reminders a week","dose":13,"ceiling":null},{"rule":"daily_cap","reason":"your limit is 6 reminders a day","dose":6,"ceiling":null}],"open_spans":[["2027-01-05T07:00:00+00:00","2027-01-05T11:00:00+00:00"],["2027-01-05T12:00:00+00:00","2027-01-05T20:00:00+00:00"]],"policy_stamp":"","rolls":{"dose":[0.7188522494848737],"times":[0.6600747426474948],"tone":[0.16598858978976172]},"settings":{}}',NULL);
INSERT INTO "decisions" VALUES(3,'2027-01-06','2027-01-06T07:00:00+00:00',1,'{"day":"2027-01-06","made_at":"2027-01-06T07:00:00+00:00","reason":"Left alone, the risk that you do not train is 69%. The coach chose 1 reminder.","available":true,"excused":false,"tracked":true,"p0":0.6935252249240875,"floor":0,"utilities":{},"propensity":{"0":0.0,"1":1.0,"2":0.0,"3":0.0,"4":0.0,"5":0.0,"6":0.0},"drawn_dose":1,"times":["09:00"],"tone":["encouraging"],"dose_probability":1.0,"times_probability":1.0,"tone_probability":0.5783641723206651,"instants":["2027-01-06T08:00:00+00:00"],"hourly_chance":{"09:00":1.0},"first_tone_chances":{"celebration":0.09190450348835581,"encouraging":0.5783641723206651,"neutral":0.26731039577858595,"firm":0.05698568273886262,"hard":0.005435245673530598},"workout_chance_silent":0.3064747750759125,"workout_chance_reminded":0.3258773386478424,"state":{"motivation":{"mean":0.326332151889801,"std":0.20691511034965515},"habit":{"mean":0.1843494027853012,"std":0.13700027763843536},"receptivity":{"mean":0.617499053478241,"std":0.16043499112129211},"weariness":{"mean":0.15384246408939362,"std":0.03531331941485405},"fatigue":{"mean":0.0940970778465271,"std":0.0442061722278595},"reliability":{"mean":0.47543808817863464,"std":0.15887083113193512}},"limits":[{"rule":"window","reason":"messages keep to your window","dose":null,"ceiling":null},{"rule":"busy","reason":"your calendar says that you are busy","dose":null,"ceiling":null},{"rule":"weekly_cap","reason":"your limit is 14 reminders a week","dose":11,"ceiling":null},{"rule":"daily_cap","reason":"your limit is 6 reminders a day","dose":6,"ceiling":null}],"open_spans":[["2027-01-06T07:00:00+00:00","2027-01-06T11:00:00+00:00"],["2027-01-06T12:00:00+00:00","2027-01-06T20:00:00+00:00"]],"policy_stamp":"","rolls":{"dose":[0.06356992993630428],"times":[0.9699727509388147],"tone":[0.6597252440816384]},"settings":{}}',NULL);
INSERT INTO "decisions" VALUES(4,'2027-01-07','2027-01-07T07:00:00+00:00',2,'{"day":"2027-01-07","made_at":"2027-01-07T07:00:00+00:00","reason":"Left alone, the risk that you do not train is 75%. The coach chose 1 reminder, and no more because watch has not synced lately.","available":true,"excused":false,"tracked":true,"p0":0.747514823098045,"floor":0,"utilities":{},"propensity":{"0":0.0,"1":1.0,"2":0.0,"3":0.0,"4":0.0,"5":0.0,"6":0.0},"drawn_dose":1,"times":["09:00"],"tone":["encouraging"],"dose_probability":1.0,"times_probability":1.0,"tone_probability":0.9433962264150942,"instants":["2027-01-07T08:00:00+00:00"],"hourly_chance":{"09:00":1.0},"first_tone_chances":{"encouraging":0.9433962264150942,"celebration":0.056603773584905655},"workout_chance_silent":0.25248517690195504,"workout_chance_reminded":0.298486089092604,"state":{"motivation":{"mean":0.33091360330581665,"std":0.1906839907169342},"habit":{"mean":0.20889776945114136,"std":0.11990074068307877},"receptivity":{"mean":0.6303568482398987,"std":0.16320312023162842},"weariness":{"mean":0.16594333946704865,"std":0.04389621317386627},"fatigue":{"mean":0.0899566039443016,"std":0.04875566065311432},"reliability":{"mean":0.4831269681453705,"std":0.1799766719341278}},"limits":[{"rule":"window","reason":"messages keep to your window","dose":null,"ceiling":null},{"rule":"weekly_cap","reason":"your limit is 14 reminders a week","dose":10,"ceiling":null},{"rule":"daily_cap","reason":"your limit is 6 reminders a day","dose":6,"ceiling":null},{"rule":"stale_tracker","reason":"watch has not synced lately","dose":1,"ceiling":"encouraging"}],"open_spans":[["2027-01-07T07:00:00+00:00","2027-01-07T20:00:00+00:00"]],"policy_stamp":"","rolls":{"dose":[0.37929943184670445],"times":[0.7127855083255994],"tone":[0.41591504418676273]},"settings":{}}',NULL);
INSERT INTO "decisions" VALUES(5,'2027-01-08','2027-01-08T07:00:00+00:00',1,'{"day":"2027-01-08","made_at":"2027-01-08T07:00:00+00:00","reason":"Left alone, the risk that you do not train is 71%. The coach chose 1 reminder.","available":true,"excused":false,"tracked":true,"p0":0.7104600369930267,"floor":0,"utilities":{},"propensity":{"0":0.0,"1":1.0,"2":0.0,"3":0.0,"4":0.0,"5":0.0,"6":0.0},"drawn_dose":1,"times":["09:00"],"tone":["encouraging"],"dose_probability":1.0,"times_probability":1.0,"tone_probability":0.5688022612738666,"instants":["2027-01-08T08:00:00+00:00"],"hourly_chance":{"09:00":1.0},"first_tone_chances":{"celebration":0.0864474782540774,"encouraging":0.5688022612738666,"neutral":0.2782786341361677,"firm":0.06066075063831455,"hard":0.00581087569757377},"workout_chance_silent":0.28953996300697327,"workout_chance_reminded":0.30684179067611694,"state":{"motivation":{"mean":0.24392905831336975,"std":0.16813869774341583},"habit":{"mean":0.18581081926822662,"std":0.14810210466384888},"receptivity":{"mean":0.6670642495155334,"std":0.0834198147058487},"weariness":{"mean":0.1709117293357849,"std":0.04499403014779091},"fatigue":{"mean":0.0939176082611084,"std":0.03859338536858559},"reliability":{"mean":0.4249897599220276,"std":0.09690241515636444}},"limits":[{"rule":"window","reason":"messages keep to your window","dose":null,"ceiling":null},{"rule":"busy","reason":"your calendar says that you are busy","dose":null,"ceiling":null},{"rule":"weekly_cap","reason":"your limit is 14 reminders a week","dose":9,"ceiling":null},{"rule":"daily_cap","reason":"your limit is 6 reminders a day","dose":6,"ceiling":null}],"open_spans":[["2027-01-08T07:00:00+00:00","2027-01-08T11:00:00+00:00"],["2027-01-08T12:00:00+00:00","2027-01-08T20:00:00+00:00"]],"policy_stamp":"","rolls":{"dose":[0.3819789180867652],"times":[0.08363560666931102],"tone":[0.630163016325125]},"settings":{}}',NULL);
INSERT INTO "decisions" VALUES(6,'2027-01-09','2027-01-09T07:00:00+00:00',2,'{"day":"2027-01-09","made_at":"2027-01-09T07:00:00+00:00","reason":"Left alone, the risk that you do not train is 71%. The coach chose 1 reminder, and no more because you lately said that it was too much.","available":true,"excused":false,"tracked":true,"p0":0.7146758157086529,"floor":0,"utilities":{},"propensity":{"0":0.0,"1":1.0,"2":0.0,"3":0.0,"4":0.0,"5":0.0,"6":0.0},"drawn_dose":1,"times":["09:00"],"tone":["encouraging"],"dose_probability":1.0,"times_probability":1.0,"tone_probability":0.9433962264150942,"instants":["2027-01-09T08:00:00+00:00"],"hourly_chance":{"09:00":1.0},"first_tone_chances":{"encouraging":0.9433962264150942,"celebration":0.056603773584905655},"workout_chance_silent":0.2853241842913471,"workout_chance_reminded":0.32930423448880264,"state":{"motivation":{"mean":0.2471402883529663,"std":0.1962074637413025},"habit":{"mean":0.16228273510932922,"std":0.13760004937648773},"receptivity":{"mean":0.6717159152030945,"std":0.0795314684510231},"weariness":{"mean":0.3715805113315582,"std":0.046870071440935135},"fatigue":{"mean":0.09540388733148575,"std":0.03629698604345322},"reliability":{"mean":0.42639899253845215,"std":0.10117878019809723}},"limits":[{"rule":"replies","reason":"you lately said that it was too much","dose":1,"ceiling":"encouraging"},{"rule":"window","reason":"messages keep to your window","dose":null,"ceiling":null},{"rule":"busy","reason":"your calendar says that you are busy","dose":null,"ceiling":null},{"rule":"weekly_cap","reason":"your limit is 14 reminders a week","dose":8,"ceiling":null},{"rule":"daily_cap","reason":"your limit is 6 reminders a day","dose":6,"ceiling":null}],"open_spans":[["2027-01-09T07:00:00+00:00","2027-01-09T11:00:00+00:00"],["2027-01-09T12:00:00+00:00","2027-01-09T20:00:00+00:00"]],"policy_stamp":"","rolls":{"dose":[0.23055233553596244],"times":[0.7885633216171447],"tone":[0.22839150302693378]},"settings":{}}',NULL);
INSERT INTO "decisions" VALUES(7,'2027-01-10','2027-01-10T07:00:00+00:00',1,'{"day":"2027-01-10","made_at":"2027-01-10T07:00:00+00:00","reason":"No reminder, because you are injured.","available":false,"excused":false,"tracked":true,"p0":0.7190171778202057,"floor":0,"utilities":{},"propensity":{"0":1.0,"1":0.0,"2":0.0,"3":0.0,"4":0.0,"5":0.0,"6":0.0},"drawn_dose":0,"times":[],"tone":[],"dose_probability":1.0,"times_probability":1.0,"tone_probability":1.0,"instants":[],"hourly_chance":{},"first_tone_chances":{},"workout_chance_silent":0.2809828221797943,"workout_chance_reminded":null,"state":{"motivation":{"mean":0.23989315330982208,"std":0.19503279030323029},"habit":{"mean":0.13591212034225464,"std":0.12740059196949005},"receptivity":{"mean":0.6745498180389404,"std":0.0812235102057457},"weariness":{"mean":0.3519207239151001,"std":0.04548857361078262},"fatigue":{"mean":0.08658629655838013,"std":0.05855601280927658},"reliability":{"mean":0.4317386746406555,"std":0.09742861986160278}},"limits":[{"rule":"pause","reason":"you are injured","dose":0,"ceiling":null},{"rule":"rest_days","reason":"Sunday is a rest day","dose":0,"ceiling":null},{"rule":"replies","reason":"you lately said that it was too much","dose":1,"ceiling":"encouraging"},{"rule":"window","reason":"messages keep to your window","dose":null,"ceiling":null},{"rule":"busy","reason":"your calendar says that you are busy","dose":null,"ceiling":null},{"rule":"weekly_cap","reason":"your limit is 14 reminders a week","dose":7,"ceiling":null},{"rule":"daily_cap","reason":"your limit is 6 reminders a day","dose":6,"ceiling":null},{"rule":"injury","reason":"you are injured","dose":0,"ceiling":null}],"open_spans":[["2027-01-10T07:00:00+00:00","2027-01-10T11:00:00+00:00"],["2027-01-10T12:00:00+00:00","2027-01-10T20:00:00+00:00"]],"policy_stamp":"","rolls":{"dose":[0.022040075600021858],"times":[],"tone":[]},"settings":{}}',NULL);
CREATE TABLE files (stamp text primary key, summary text not null);
INSERT INTO "files" VALUES('log.fit','[3, []]');
CREATE TABLE marks (name text primary key, at text not null);
INSERT INTO "marks" VALUES('last import','2027-01-04T06:00:00+00:00');
INSERT INTO "marks" VALUES('replay','2027-01-10T21:00:00+00:00');
CREATE TABLE messages (
            id integer primary key,
            day text not null,
            kind text not null,
            status text not null,
            due text not null,
            tone text not null,
            text text not null default '',
            template text not null default '',
            reason text not null default '',
            wake text,
            attempts integer not null default 0,
            sent_at text,
            channel text not null default '',
            answerable integer not null default 0,
            key text,  -- no second message may have the same
            updated_at text not null
        , answers text not null default '');
INSERT INTO "messages" VALUES(1,'2027-01-04','reminder','sent','2027-01-04T08:00:00+00:00','encouraging','Start small. The first five minutes are the only hard part.','ab9836dc','',NULL,1,'2027-01-04T08:00:00+00:00','notifier "phone"',1,NULL,'2027-01-04T08:00:00+00:00','');
INSERT INTO "messages" VALUES(2,'2027-01-05','reminder','sent','2027-01-05T08:00:00+00:00','neutral','Training is on today''s list.','c15c3f94','',NULL,1,'2027-01-05T08:00:00+00:00','notifier "phone"',1,NULL,'2027-01-05T08:00:00+00:00','');
INSERT INTO "messages" VALUES(3,'2027-01-05','reminder','sent','2027-01-05T12:00:00+00:00','neutral','A reminder: there is a workout on the cards today.','df258f3e','',NULL,1,'2027-01-05T12:00:00+00:00','notifier "phone"',1,'later 2','2027-01-05T12:00:00+00:00','');
INSERT INTO "messages" VALUES(4,'2027-01-06','reminder','sent','2027-01-06T08:00:00+00:00','encouraging','No need for a record this Wednesday. Showing up is plenty.','4c78fcfb','',NULL,1,'2027-01-06T08:00:00+00:00','notifier "phone"',1,NULL,'2027-01-06T08:00:00+00:00','');
INSERT INTO "messages" VALUES(5,'2027-01-07','notice','sent','2027-01-07T07:00:00+00:00','neutral','The coach cannot see your workouts, because watch has not synced lately. Those days are not held against you, and reminders stay light until it does.','','',NULL,1,'2027-01-07T07:00:00+00:00','notifier "phone"',1,'rule: blind watch 2027-01-05 11:00:00+00:00','2027-01-07T07:00:00+00:00','');
INSERT INTO "messages" VALUES(6,'2027-01-07','reminder','sent','2027-01-07T08:00:00+00:00','encouraging','A little movement is a good gift to yourself today.','fc2a097e','',NULL,1,'2027-01-07T08:00:00+00:00','notifier "phone"',1,NULL,'2027-01-07T08:00:00+00:00','');
INSERT INTO "messages" VALUES(7,'2027-01-08','reminder','sent','2027-01-08T08:00:00+00:00','encouraging','Start small. The first five minutes are the only hard part.','ab9836dc','',NULL,1,'2027-01-08T08:00:00+00:00','notifier "phone"',1,NULL,'2027-01-08T08:00:00+00:00','');
INSERT INTO "messages" VALUES(8,'2027-01-09','reminder','sent','2027-01-09T08:00:00+00:00','encouraging','No need for a record this Saturday. Showing up is plenty.','4c78fcfb','',NULL,1,'2027-01-09T08:00:00+00:00','notifier "phone"',1,NULL,'2027-01-09T08:00:00+00:00','');
CREATE TABLE pauses (
            id integer primary key,
            first text not null,
            last text not null,
            reason text not null,
            started_by integer references replies,
            resumed_by integer references replies,
            recorded_at text not null,
            removed_at text
        );
INSERT INTO "pauses" VALUES(1,'2027-01-09','2027-01-15','injury',5,6,'2027-01-09T11:00:00+00:00',NULL);
INSERT INTO "pauses" VALUES(2,'2027-01-19','2027-01-22','holiday',NULL,NULL,'2027-01-10T20:00:00+00:00',NULL);
CREATE TABLE problems (
            source text primary key,
            text text not null,
            at text not null,
            is_brick integer not null,
            resolved integer not null
        );
INSERT INTO "problems" VALUES('tracker "watch"','OSError: It is down.','2027-01-07T07:00:00+00:00',0,1);
CREATE TABLE receipts (id text primary key, at text not null) without rowid;
INSERT INTO "receipts" VALUES('1.nhNZTZ2P8_osPE06DaBiQqyo','2027-01-04T11:00:00+00:00');
INSERT INTO "receipts" VALUES('2.N3q4SuKMNuR-D0CZG9MMd6fc','2027-01-05T11:00:00+00:00');
INSERT INTO "receipts" VALUES('4.dG8hs_tEVEkQcMChg05RpBs-','2027-01-06T11:00:00+00:00');
INSERT INTO "receipts" VALUES('7.GSTlwL8TadWouF6DnmW3JpAw','2027-01-08T11:00:00+00:00');
INSERT INTO "receipts" VALUES('8.C177xEfJy7Y-PdjyNzSlmqUQ','2027-01-09T11:00:00+00:00');
CREATE TABLE replies (
            id integer primary key,
            day text not null,
            answer text not null,
            message_id integer references messages,
            recorded_at text not null,
            removed_at text
        , said_at text);
INSERT INTO "replies" VALUES(1,'2027-01-04','done',1,'2027-01-04T11:00:00+00:00',NULL,NULL);
INSERT INTO "replies" VALUES(2,'2027-01-05','later',2,'2027-01-05T11:00:00+00:00',NULL,NULL);
INSERT INTO "replies" VALUES(3,'2027-01-06','skip',4,'2027-01-06T11:00:00+00:00',NULL,NULL);
INSERT INTO "replies" VALUES(4,'2027-01-08','too_much',7,'2027-01-08T11:00:00+00:00',NULL,NULL);
INSERT INTO "replies" VALUES(5,'2027-01-09','injured',8,'2027-01-09T11:00:00+00:00',NULL,NULL);
INSERT INTO "replies" VALUES(6,'2027-01-10','resume',NULL,'2027-01-10T20:00:00+00:00',NULL,NULL);
CREATE TABLE settings (
            id integer primary key,
            body text not null unique  -- JSON
        );
INSERT INTO "settings" VALUES(1,'{"timezone":"Europe/Paris","preset":"classic","seed":1,"language":"en","day_start":"04:00","window":{"monday":"08:00-21:00","tuesday":"08:00-21:00","wednesday":"08:00-21:00","thursday":"08:00-21:00","friday":"08:00-21:00","saturday":"08:00-21:00","sunday":"08:00-21:00"},"plan_at":null,"rest_days":["sunday"],"week_start":"monday","slots":[],"max_per_day":6,"max_per_week":14,"weekly_goal":null,"tone_ceiling":"hard","min_minutes":10,"sports":["run","ride","swim","walk","hike","strength","yoga","other"],"resting_heart_rate":60,"max_heart_rate":190,"refresh_seconds":20.0,"spacing_minutes":30,"late_minutes":30,"later_minutes":60,"injury_days":7,"trial":false,"heartbeat_url":null,"filter":{"use":"particles","motivation":0.55,"habit":0.45,"receptivity":0.5,"weariness":0.1,"fatigue":0.05,"reliability":0.6,"motivation_std":0.2,"habit_std":0.18,"receptivity_std":0.2,"weariness_std":0.06,"fatigue_std":0.04,"reliability_std":0.15,"beta":0.5,"beta_std":0.5,"beta_side_std":0.25,"discount":0.985,"habit_rate":0.03,"receptivity_rate":0.03,"receptivity_wear":0.01,"weariness_decay":0.9,"weariness_per_reminder":0.015,"weariness_per_complaint":0.2,"fatigue_decay":0.75,"fatigue_per_load":0.0005,"reliability_rate":0.1,"beta_discount":0.999,"intercept":-1.25,"saturation":1.4,"reply_floor":0.05,"reply_gain":0.6,"slip":0.1,"rested_readiness":0.75,"readiness_std":0.2,"particles":10,"resample_below":0.5},"risk":{"use":"drift"},"policy":{"use":"alarm","times":["09:00"]},"utility":{"use":"saturating","benefit":0.3,"saturation":1.4,"linear_cost":0.018,"convex_cost":0.006,"weariness_cost":0.045,"variance_cost":0.08},"timing":{"use":"hard_core","hour_weights":[0.3,0.3,0.3,0.3,0.3,0.4,0.7,1.0,1.0,0.8,0.7,0.9,1.1,0.8,0.6,0.7,1.1,1.5,1.5,1.1,0.7,0.4,0.3,0.3],"intrusive_before":"08:00","intrusive_after":"21:00","intrusive_weight":0.4,"slot_boost":8.0,"slot_lead_minutes":60,"slot_spread_minutes":30,"response_minutes":180,"response_prior":0.25,"response_prior_count":6.0,"response_discount":0.995},"tone":{"use":"ordinal","intercept":-2.0,"risk":3.0,"misses":0.4,"rank":0.4,"weariness":2.0,"fatigue":3.0,"successes":-0.35,"recent_days":7,"cuts":[-3.5,-0.5,1.5,4.0]},"wording":{"use":"templates"},"shield":{"pause":{"use":"pause"},"rest_days":{"use":"rest_days"},"trained":{"use":"trained","congratulate":true},"replies":{"use":"replies","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging"},"weekly_goal":{"use":"weekly_goal"},"window":{"use":"window"},"busy":{"use":"busy"},"weekly_cap":{"use":"weekly_cap"},"daily_cap":{"use":"daily_cap"},"tone_ceiling":{"use":"tone_ceiling"},"stale_tracker":{"use":"stale_tracker","stale_hours":36,"stale_dose":1,"stale_tone":"encouraging"},"injury":{"use":"injury","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging"},"overload":{"use":"overload","ratio":2.0,"min_excess":180.0,"min_known_days":21,"min_workout_days":6,"rested_after_days":2,"max_fatigue":0.5},"return":{"use":"return","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging","stop_days":14,"silent_days":1},"after_pause":{"use":"after_pause","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging","long_pause_days":7},"ignored":{"use":"ignored","after_days":21,"after_reminders":6,"every_days":7,"tone":"encouraging"}}}');
INSERT INTO "settings" VALUES(2,'{"timezone":"Europe/Paris","preset":"adaptive","seed":1,"language":"en","day_start":"04:00","window":{"monday":"08:00-21:00","tuesday":"08:00-21:00","wednesday":"08:00-21:00","thursday":"08:00-21:00","friday":"08:00-21:00","saturday":"08:00-21:00","sunday":"08:00-21:00"},"plan_at":null,"rest_days":["sunday"],"week_start":"monday","slots":[],"max_per_day":6,"max_per_week":14,"weekly_goal":null,"tone_ceiling":"hard","min_minutes":10,"sports":["run","ride","swim","walk","hike","strength","yoga","other"],"resting_heart_rate":60,"max_heart_rate":190,"refresh_seconds":20.0,"spacing_minutes":30,"late_minutes":30,"later_minutes":60,"injury_days":7,"trial":false,"heartbeat_url":null,"filter":{"use":"particles","motivation":0.55,"habit":0.45,"receptivity":0.5,"weariness":0.1,"fatigue":0.05,"reliability":0.6,"motivation_std":0.2,"habit_std":0.18,"receptivity_std":0.2,"weariness_std":0.06,"fatigue_std":0.04,"reliability_std":0.15,"beta":0.5,"beta_std":0.5,"beta_side_std":0.25,"discount":0.985,"habit_rate":0.03,"receptivity_rate":0.03,"receptivity_wear":0.01,"weariness_decay":0.9,"weariness_per_reminder":0.015,"weariness_per_complaint":0.2,"fatigue_decay":0.75,"fatigue_per_load":0.0005,"reliability_rate":0.1,"beta_discount":0.999,"intercept":-1.25,"saturation":1.4,"reply_floor":0.05,"reply_gain":0.6,"slip":0.1,"rested_readiness":0.75,"readiness_std":0.2,"particles":10,"resample_below":0.5},"risk":{"use":"rhythm","weights":[0.2,0.42,0.52,1.06,3.13,5.18,-0.33,-0.18],"effect":0.04,"effect_std":0.08,"effect_memory":0.998},"policy":{"use":"alarm","times":["09:00"]},"utility":{"use":"look_ahead","price":0.027,"lost_days":0.08,"settled_habit":0.2,"curiosity":0.9,"wear_cost":0.95,"weariness_cost":0.4,"harmless_weariness":0.15,"plans_the_week":true},"timing":{"use":"routine","memory":0.61,"load_memory":0.86,"lead_minutes":10,"condition_workouts":3.0,"strict_share":0.15,"changing_share":0.15,"switching":0.003,"evidence_memory":0.999,"temperature":0.015,"stranger_temperature":0.6,"stranger_days":60.0},"tone":{"use":"favourite","favourites":[0.04,0.25,0.33,0.35,0.03],"temperature":0.04,"least_weight":0.06,"evidence_memory":0.998},"wording":{"use":"templates"},"shield":{"pause":{"use":"pause"},"rest_days":{"use":"rest_days"},"trained":{"use":"trained","congratulate":true},"replies":{"use":"replies","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging"},"weekly_goal":{"use":"weekly_goal"},"window":{"use":"window"},"busy":{"use":"busy"},"weekly_cap":{"use":"weekly_cap"},"daily_cap":{"use":"daily_cap"},"tone_ceiling":{"use":"tone_ceiling"},"stale_tracker":{"use":"stale_tracker","stale_hours":36,"stale_dose":1,"stale_tone":"encouraging"},"injury":{"use":"injury","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging"},"overload":{"use":"overload","ratio":2.0,"min_excess":180.0,"min_known_days":21,"min_workout_days":6,"rested_after_days":2,"max_fatigue":0.5},"return":{"use":"return","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging","stop_days":14,"silent_days":1},"after_pause":{"use":"after_pause","gentle_days":7,"gentle_dose":1,"gentle_tone":"encouraging","long_pause_days":7},"ignored":{"use":"ignored","after_days":21,"after_reminders":6,"every_days":7,"tone":"encouraging"}}}');
CREATE TABLE trackers (name text primary key, body text not null);
INSERT INTO "trackers" VALUES('watch','{"tracker":"watch","first_asked":"2027-01-04T07:00:00+00:00","reach":"2027-01-09T11:00:00+00:00","memo":{"page":6},"retry_at":null,"refusals":0,"needs_login":false}');
INSERT INTO "trackers" VALUES('garmin','{"tracker":"garmin","first_asked":"2027-01-12T11:00:00+00:00","reach":null,"memo":{},"retry_at":null,"refusals":0,"needs_login":false}');
INSERT INTO "trackers" VALUES('intervals','{"tracker":"intervals","first_asked":"2027-01-12T11:00:00+00:00","reach":null,"memo":{},"retry_at":null,"refusals":0,"needs_login":false}');
CREATE TABLE workouts (
            id integer primary key,
            identity text not null,  -- the same for a record that is read again
            replaces integer references workouts,
            day text not null,
            start text not null,
            utc_offset integer not null,  -- seconds, where the person was
            precision text not null,
            minutes real not null,
            elapsed_minutes real,
            sport text not null,
            activity text not null,
            load real,
            heart_rate real,
            source text not null,
            source_id text,
            recorded_at text not null,
            removed_at text,
            deleted_at text  -- by the person, which also hides its copies
        );
INSERT INTO "workouts" VALUES(1,'fit||2026-12-05T11:00:00+00:00|ride',NULL,'2026-12-05','2026-12-05T11:00:00+00:00',3600,'instant',40.0,NULL,'ride','ride',55.0,NULL,'fit',NULL,'2027-01-04T06:00:00+00:00',NULL,'2027-01-10T21:00:00+00:00');
INSERT INTO "workouts" VALUES(2,'fit||2026-12-26T11:00:00+00:00|ride',NULL,'2026-12-26','2026-12-26T11:00:00+00:00',3600,'instant',40.0,NULL,'ride','ride',55.0,NULL,'fit',NULL,'2027-01-04T06:00:00+00:00',NULL,NULL);
INSERT INTO "workouts" VALUES(3,'fit||2027-01-02T11:00:00+00:00|ride',NULL,'2027-01-02','2027-01-02T11:00:00+00:00',3600,'instant',40.0,NULL,'ride','ride',55.0,NULL,'fit',NULL,'2027-01-04T06:00:00+00:00',NULL,NULL);
INSERT INTO "workouts" VALUES(4,'watch|7',NULL,'2027-01-02','2027-01-02T11:00:00+00:00',3600,'instant',35.0,NULL,'ride','ride',NULL,140.0,'watch','7','2027-01-04T07:00:00+00:00','2027-01-05T07:00:00+00:00',NULL);
INSERT INTO "workouts" VALUES(5,'reply|1',NULL,'2027-01-04','2027-01-04T10:30:00+00:00',3600,'rough',30.0,NULL,'other','other',NULL,NULL,'reply','1','2027-01-04T11:00:00+00:00',NULL,NULL);
INSERT INTO "workouts" VALUES(6,'watch|7',4,'2027-01-03','2027-01-03T11:00:00+00:00',3600,'instant',35.0,NULL,'ride','ride',NULL,140.0,'watch','7','2027-01-05T07:00:00+00:00','2027-01-06T07:00:00+00:00',NULL);
INSERT INTO "workouts" VALUES(7,'watch|7',6,'2027-01-04','2027-01-04T11:00:00+00:00',3600,'instant',35.0,NULL,'ride','ride',NULL,140.0,'watch','7','2027-01-06T07:00:00+00:00','2027-01-08T07:00:00+00:00',NULL);
INSERT INTO "workouts" VALUES(8,'watch|7',7,'2027-01-06','2027-01-06T11:00:00+00:00',3600,'instant',35.0,NULL,'ride','ride',NULL,140.0,'watch','7','2027-01-08T07:00:00+00:00','2027-01-09T07:00:00+00:00',NULL);
INSERT INTO "workouts" VALUES(9,'watch|7',8,'2027-01-07','2027-01-07T11:00:00+00:00',3600,'instant',35.0,NULL,'ride','ride',NULL,140.0,'watch','7','2027-01-09T07:00:00+00:00','2027-01-10T07:00:00+00:00',NULL);
INSERT INTO "workouts" VALUES(10,'watch|7',9,'2027-01-08','2027-01-08T11:00:00+00:00',3600,'instant',35.0,NULL,'ride','ride',NULL,140.0,'watch','7','2027-01-10T07:00:00+00:00',NULL,NULL);
INSERT INTO "workouts" VALUES(11,'correction||2026-12-26T11:00:00+00:00|',NULL,'2026-12-26','2026-12-26T11:00:00+00:00',3600,'instant',50.0,NULL,'ride','ride',NULL,NULL,'correction',NULL,'2027-01-10T20:00:00+00:00',NULL,NULL);
INSERT INTO "workouts" VALUES(12,'manual||2027-01-10T11:00:00+00:00|zumba é',NULL,'2027-01-10','2027-01-10T11:00:00+00:00',3600,'instant',25.0,NULL,'other','zumba é',NULL,NULL,'manual',NULL,'2027-01-10T22:00:00+00:00',NULL,NULL);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE UNIQUE INDEX workouts_by_identity on workouts (identity) where removed_at is null;
CREATE INDEX workouts_by_day on workouts (day) where removed_at is null;
CREATE INDEX workouts_by_hand on workouts (day)
            where source = 'manual' and removed_at is null and deleted_at is null;
CREATE INDEX replies_by_day on replies (day) where removed_at is null;
CREATE INDEX pauses_by_end on pauses (last) where removed_at is null;
CREATE INDEX coverage_by_end on coverage (last) where removed_at is null;
CREATE INDEX context_by_day on context (day) where removed_at is null;
CREATE UNIQUE INDEX one_decision_a_day on decisions (day) where voided_at is null;
CREATE INDEX messages_by_day on messages (day);
CREATE INDEX messages_pending on messages (wake) where wake is not null;
CREATE INDEX messages_out on messages (sent_at) where status in ('sent', 'unknown');
CREATE UNIQUE INDEX messages_once on messages (key) where key is not null;
CREATE INDEX receipts_by_age on receipts (at);
COMMIT;
PRAGMA user_version = 1;
