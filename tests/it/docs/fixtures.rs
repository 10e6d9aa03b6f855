//! Stand-ins for what the examples expect their reader to have.

use serde_json::json;

use crate::support::{Mock, Sandbox};
use crate::token_export::with_tokenizer;

const SAMPLES: &str = "curate-demo/samples.csv";
const CONLL: &str = "Took O\nwarfarin B-DRUG\n";
const MARKED: &str = r#"{"text":"Took warfarin","label":[[5,13,"DRUG"]]}"#;
const NOTE_EVENTS: &str = "ROW_ID,HADM_ID,CHARTTIME,TEXT\n1,100,2150-01-01 14:00:00,Stable\n\
    2,200,2150-02-01 09:00:00,Febrile\n3,300,2150-03-01 09:00:00,Walking\n";
const ADMISSIONS: &str =
    "HADM_ID,ADMITTIME\n100,2150-01-01 12:00:00\n200,2150-02-01 08:00:00\n300,2150-03-01 08:00:00\n";

/// Its one reply suits a request for new samples, for quotes and for a better answer.
pub fn model() -> Mock {
    let reply = json!({
        "items": [{"instruction": "Why?", "solution": "It helps."}],
        "spans": [{"label": "DRUG", "quote": "warfarin"}],
    });
    Mock::replying(move |_| reply.to_string())
}

pub fn beside_the_demo(model: &Mock) -> Sandbox {
    let mut sandbox = with_tokenizer(Sandbox::new());
    sandbox.set_env("CURATE_ENDPOINT", model.url()).set_env("CURATE_MODEL", "mock");
    sandbox.run("demo");
    sandbox
}

/// Makes what this word of a command needs, unless it is there already.
pub fn provide(sandbox: &Sandbox, word: &str) {
    let name = word.rsplit('=').next().unwrap();
    if sandbox.path(name).exists() {
        return;
    }
    match name {
        "test.jsonl" => sandbox.write(name, r#"{"instruction":"What is gout?","solution":"A kind of arthritis."}"#),
        "new.jsonl" => sandbox.write(name, r#"{"text":"On warfarin since May"}"#),
        "done.jsonl" | "doccano.jsonl" => sandbox.write(name, MARKED),
        "test.conll" | "model.conll" | "night.conll" => sandbox.write(name, CONLL),
        "NOTEEVENTS.csv" => sandbox.write(name, NOTE_EVENTS),
        "ADMISSIONS.csv" => sandbox.write(name, ADMISSIONS),
        "run2.csv" => sandbox.write(name, sandbox.read("curate-demo/readmission/logits_chunks.csv")),
        "corpus/" | "day/" => {
            sandbox.write(format!("{name}1.txt"), "Took warfarin");
            sandbox.write(format!("{name}1.ann"), "T1\tDRUG 5 13\twarfarin\n");
        }
        "submission.csv" => {
            sandbox.run("export curate-demo/notes/train.csv --where is:any --format nbme-submission -o submission.csv");
        }
        "day.curate" | "night.curate" => {
            let reviewer = name.trim_end_matches(".curate");
            sandbox.run(&format!("accept {SAMPLES} --where id<9 --review {name} --reviewer {reviewer}"));
        }
        "--examples" => drop(sandbox.run("accept qa.csv --where is:pending")),
        "--accept-rest" => read_the_sample(sandbox),
        _ => {}
    }
}

fn read_the_sample(sandbox: &Sandbox) {
    let size = sandbox.list(&format!("{SAMPLES} --where is:sampled")).len();
    let mut terminal = sandbox.open(SAMPLES);
    terminal.press("%").wait_for(&format!("1 of {size}"));
    terminal.press(&"a".repeat(size)).wait_for("confidence").press("n").quit();
}
