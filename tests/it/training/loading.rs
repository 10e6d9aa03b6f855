use std::path::PathBuf;
use std::process::Command;

use super::{rows, spoken};
use crate::support::{Sandbox, real_data};

const OPENGPT: &str = "prepared_generated_data_for_example_project.csv";

#[test]
#[ignore = "needs CURATE_REAL_DATA and CURATE_TOKENIZERS"]
fn hugging_face_datasets_loads_every_training_export() {
    let sandbox = Sandbox::with_copy_of(real_data("opengpt"));
    for (name, path) in [
        ("alpaca.json", "llama-factory/alpaca_zh_demo.json"),
        ("tools.json", "llama-factory/glaive_toolcall_en_demo.json"),
        ("dpo.json", "llama-factory/dpo_zh_demo.json"),
        ("kto.json", "llama-factory/kto_en_demo.json"),
        ("drone.jsonl", "openai-chat/drone_training.jsonl"),
    ] {
        std::fs::copy(real_data(path), sandbox.path(name)).unwrap();
    }
    let exports = [
        (OPENGPT, "messages", 306),
        (OPENGPT, "opengpt", 306),
        ("alpaca.json", "alpaca", 1000),
        ("tools.json", "messages", 300),
        ("drone.jsonl", "sharegpt", 103),
        ("dpo.json", "dpo", 300),
        ("kto.json", "kto", 300),
    ];
    let mut paths = Vec::new();
    for (number, (input, format, _)) in exports.iter().enumerate() {
        paths.push(format!("{number}.{}", if *format == "opengpt" { "csv" } else { "jsonl" }));
        sandbox.run(&format!("export {input} --where is:any --format {format} -o {}", paths[number]));
    }
    assert_eq!(spoken(&sandbox, &paths[0]), spoken(&sandbox, OPENGPT));
    assert_eq!(spoken(&sandbox, &paths[1]), spoken(&sandbox, OPENGPT));
    std::fs::create_dir(sandbox.path("hub")).unwrap();
    sandbox.run(
        "export alpaca.json --where is:any --format messages -o hub/a.jsonl --split 80/10/10 --card --with-review",
    );

    let tools = PathBuf::from(std::env::var_os("CURATE_TOKENIZERS").expect("set CURATE_TOKENIZERS as .ci/run does"));
    let mut python = Command::new(tools.join("venv/bin/python"));
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/load_exports.py")).args(&paths).arg("./hub");
    python.env("HF_HOME", sandbox.path("cache")).env("HF_HUB_OFFLINE", "1");
    let output = python.current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let loaded = rows(str::from_utf8(&output.stdout).unwrap());
    for (number, (input, format, count)) in exports.iter().enumerate() {
        assert_eq!(loaded[number]["train"].as_array().unwrap().len(), *count, "{input} as {format}");
    }
    for side in ["train", "validation", "test"] {
        let written = rows(&sandbox.read(&format!("hub/a.{side}.jsonl")));
        assert_eq!(loaded[exports.len()][side].as_array().unwrap(), &written);
    }
}
