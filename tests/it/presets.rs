use crate::support::{Sandbox, real_data};

#[test]
fn each_kind_of_file_finds_its_preset() {
    let chat = r#"[{"role":"user","content":"q"},{"role":"assistant","content":"a"}]"#;
    for (row, preset) in [
        (r#"{"instruction":"q","input":"","output":"a"}"#.into(), "alpaca"),
        (r#"{"instruction":"q","context":"c","response":"a","category":"x"}"#.into(), "dolly"),
        (r#"{"Question":"q","Answer":"a"}"#.into(), "qa"),
        (r#"{"dialogue":"d","summary":"s"}"#.into(), "summary"),
        (format!(r#"{{"messages":{chat}}}"#), "openai"),
        (r#"{"conversations":[{"from":"human","value":"q"}]}"#.into(), "sharegpt"),
        (r#"{"prompt":"q","chosen":" a","rejected":" b"}"#.into(), "preference"),
        (format!(r#"{{"chosen":{chat},"rejected":{chat}}}"#), "preference"),
        (r#"{"prompt":"q","response_a":"a","response_b":"b"}"#.into(), "comparison"),
        (r#"{"prompt":"q","completion":"a","label":true}"#.into(), "kto"),
        (format!(r#"{{"messages":{chat},"label":false}}"#), "kto-chat"),
        (r#"{"instruction":"q","output":"a","meta":{"source":"web"}}"#.into(), "pairs"),
    ] {
        assert_eq!(Sandbox::with("a.jsonl", &row).stats("a.jsonl")["preset"], preset, "{row}");
    }
}

#[test]
fn naming_the_response_keeps_the_detected_source() {
    assert_eq!(Sandbox::with_pairs().stats("pairs.csv --response solution")["columns"][0]["role"], "source");
}

#[test]
fn every_listed_preset_can_be_printed_and_used_as_a_file() {
    let sandbox = Sandbox::with("a.csv", "instruction,input,output\nq,,a\n");
    for line in sandbox.run("presets").stdout.lines() {
        let name = line.split(' ').next().unwrap();
        sandbox.write("mine.toml", sandbox.run(&format!("presets {name}")).stdout);
        assert!(!sandbox.try_run("stats a.csv --preset mine.toml").stderr.contains("mine.toml, line"), "{name}");
    }
}

#[test]
fn a_presets_guidelines_are_on_screen() {
    let sandbox = Sandbox::with("a.csv", "instruction,input,output\nq,,a\n");
    sandbox.write("mine.toml", "inherits = \"alpaca\"\nlabels = [\"DOSE\"]\nguidelines = \"Mark the unit too.\"\n");
    sandbox
        .open("a.csv --preset mine.toml")
        .wait_for("? shows the guidelines")
        .wait_for("1 DOSE")
        .press("?")
        .wait_for("Mark the unit too.")
        .press("q")
        .quit();
}

#[test]
fn choosing_the_other_response_swaps_the_two_with_their_edits_and_spans() {
    let row = |chosen: &str, rejected: &str| {
        format!(
            r#"{{"conversations":[{{"from":"human","value":"q"}}],"chosen":{{"from":"gpt","value":"{chosen}"}},"rejected":{{"from":"gpt","value":"{rejected}"}}"#
        )
    };
    let sandbox = Sandbox::with("a.jsonl", format!("{}}}\n{}}}\n", row("left", "right"), row("up", "down")));
    let mut terminal = sandbox.open("a.jsonl");
    terminal.wait_until("both side by side", |terminal| {
        terminal.screen().lines().any(|line| line.contains("left") && line.contains("right"))
    });
    terminal.press("e side<c-s>v<enter>2aa").wait_for("2 ✓").quit();
    sandbox.run("export a.jsonl -o out.jsonl");
    assert!(sandbox.read("out.jsonl").starts_with(&row("right", "left side")));
    assert!(sandbox.read("out.jsonl").ends_with(&format!("{}}}\n", row("up", "down"))));
    let span = &sandbox.list("out.jsonl")[0].spans[0];
    assert_eq!((&*span.within, &*span.text), ("rejected[0]", "left"));
}

#[test]
fn an_open_comparison_is_answered_before_it_is_accepted_in_bulk() {
    let sandbox = Sandbox::with("a.csv", "prompt,response_a,response_b\nq,a,b\nr,c,d\n");
    sandbox.open("a.csv").press("2").wait_for("response_b").quit();
    sandbox.run("accept a.csv --where is:any").says("skipped 1");
    assert_eq!(sandbox.run("export a.csv").stdout, "prompt,response_a,response_b,preferred\nq,a,b,response_b\n");
}

#[test]
fn nested_fields_are_found_edited_and_written_back_in_place() {
    let row = r#"{"n": 1.10, "data": {"qa": {"question": "Why?", "answer": "So"}, "score": 2}}"#;
    let sandbox = Sandbox::with("a.jsonl", row);
    sandbox.open("a.jsonl").wait_for("Why?").press("e there<c-s>a").wait_for("1 ✓").quit();
    assert_eq!(sandbox.run("export a.jsonl --where data.score=2").stdout, row.replace("So", "So there"));
    sandbox.run("export a.jsonl -o out.csv");
    assert_eq!(sandbox.list("out.csv")[0].text("response"), "So there");
}

#[test]
fn a_table_saved_as_one_object_gives_its_rows() {
    let expected = Sandbox::with("a.csv", "prompt,answer\na,c\nb,d\n").contents("a.csv");
    for saved in [
        r#"{"prompt":{"0":"a","1":"b"},"answer":{"0":"c","1":"d"}}"#,
        r#"{"prompt":["a","b"],"answer":["c","d"]}"#,
        r#"{"version":1,"data":[{"prompt":"a","answer":"c"},{"prompt":"b","answer":"d"}]}"#,
    ] {
        let sandbox = Sandbox::with("a.json", saved);
        assert_eq!(sandbox.contents("a.json"), expected);
        sandbox.run("export a.json --where is:any -o out.json");
        assert_eq!(sandbox.contents("out.json"), expected);
        sandbox.try_run("export a.json --where is:any -o a.json").exits(1).says("will not export over");
    }
}

#[test]
fn tags_are_edited_as_tags() {
    let sandbox = Sandbox::with("a.csv", "Keywords,Articles\n\"rainfall, sport\",It rained.\n");
    sandbox.open("a.csv").press("<tab>erain<enter>sport<enter>").wait_for("rainfall, rain").press("<c-c>").quit();
    assert_eq!(sandbox.list("a.csv")[0].text("prompt"), "rainfall, rain");
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn the_chat_and_pair_datasets_open_whole_and_export_unchanged() {
    for (folder, name, preset, items) in [
        ("llama-factory", "alpaca_en_demo.json", "alpaca", 999),
        ("llama-factory", "alpaca_zh_demo.json", "alpaca", 1000),
        ("llama-factory", "dpo_zh_demo.json", "preference", 300),
        ("llama-factory", "glaive_toolcall_en_demo.json", "sharegpt", 300),
        ("llama-factory", "kto_en_demo.json", "kto-chat", 300),
        ("openai-chat", "drone_training.jsonl", "openai", 103),
        ("mts-dialog", "MTS-Dialog-ValidationSet.csv", "summary", 100),
        ("mts-dialog", "MTS-Dialog-Automatic-Summaries-ValidationSet.csv", "summary", 400),
        ("readmission-layout", "test.csv", "classification", 361),
    ] {
        let sandbox = Sandbox::with(name, std::fs::read(real_data(folder).join(name)).unwrap());
        let stats = sandbox.stats(name);
        assert_eq!(
            (&stats["preset"], &stats["items"], &stats["with_problems"]),
            (&preset.into(), &items.into(), &0.into()),
            "{name}"
        );
        assert!(sandbox.run(&format!("export {name} --where is:any")).stdout == sandbox.read(name), "{name}");
        for out in ["out.csv", "out.jsonl"] {
            sandbox.run(&format!("export {name} --where is:any -o {out}"));
            assert!(sandbox.contents(out) == sandbox.contents(name), "{name} as {out}");
        }
    }
}
