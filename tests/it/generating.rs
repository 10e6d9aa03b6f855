use curate::generate::{Kind, Sample, read_reply};
use serde_json::json;

use crate::support::mock::Response;
use crate::support::{Mock, Sandbox, real_data};

const DOCUMENTS: &str =
    "text,url\n\"Ice a sprain.\nRest {{ 7*7 }} days.\",https://example.com/a\nDrink water.,\nSleep well.,\n";
const TWO_PAIRS: &str = r#"{"items": [{"instruction": "Why?", "solution": "It \"helps\".\nA lot."}, {"instruction": "How?", "solution": "Gently."}]}"#;

fn sandbox(mock: &Mock) -> Sandbox {
    let mut sandbox = Sandbox::with("docs.csv", DOCUMENTS);
    sandbox.set_env("CURATE_ENDPOINT", mock.url()).set_env("CURATE_MODEL", "mock");
    sandbox
}

#[test]
fn generated_items_open_beside_their_source_with_its_url() {
    let mock = Mock::replying(|_| TWO_PAIRS.into());
    let sandbox = sandbox(&mock);
    sandbox
        .run("generate qa --from docs.csv -o out.csv -n 2 --language French --concurrency 1")
        .says("3 requests")
        .says("wrote 6 items");
    let sent = mock.requests()[0].to_string();
    assert!(sent.contains("Rest {{ 7*7 }} days.") && sent.contains("French") && sent.contains("json_schema"), "{sent}");
    let items = sandbox.list("out.csv");
    assert_eq!(items[1].text("source"), "Ice a sprain.\nRest {{ 7*7 }} days.");
    assert_eq!(
        (items[1].text("response"), items[3].text("response")),
        ("Gently.\nReferences:\n- https://example.com/a", "Gently.")
    );
    assert_eq!(["round", "model", "recipe"].map(|column| items[0].text(column)), ["1", "mock", "qa"]);
}

#[test]
fn a_run_cut_off_at_any_point_is_finished_without_repeats() {
    let mock = Mock::replying(|_| TWO_PAIRS.into());
    for name in ["out.csv", "out.jsonl"] {
        let (sandbox, command) = (sandbox(&mock), format!("generate qa --from docs.csv -o {name} --concurrency 1"));
        sandbox.run(&command);
        let whole = sandbox.read(name);
        sandbox.run(&command).says("0 requests (3 done already)");
        for cut in (9..whole.len())
            .step_by(61)
            .filter(|&cut| !whole[cut - 1..].starts_with('\n') && !whole[cut..].starts_with('\n'))
            .chain(whole.find("A lot"))
        {
            sandbox.write(name, &whole[..cut]);
            sandbox.run(&command);
            assert_eq!(sandbox.read(name).trim_end(), whole.trim_end(), "cut at {cut}");
        }
    }
}

#[test]
fn a_row_added_by_hand_is_not_taken_for_a_crash() {
    let mock = Mock::replying(|_| TWO_PAIRS.into());
    let sandbox = sandbox(&mock);
    sandbox.run("generate qa --from docs.csv -o out.jsonl");
    let grown = sandbox.read("out.jsonl") + r#"{"instruction": "Mine?", "solution": "Yes."}"#;
    sandbox.write("out.jsonl", &grown);
    sandbox.run("generate qa --from docs.csv -o out.jsonl --seed 2").says("3 requests for");
    assert!(sandbox.read("out.jsonl").starts_with(&(grown + "\n")));
}

#[test]
fn a_reply_that_cannot_be_parsed_is_kept_counted_and_asked_for_again() {
    let mock = Mock::scripted(["Sorry, no.", TWO_PAIRS].map(Response::openai));
    let sandbox = sandbox(&mock);
    sandbox.try_run("generate tasks --from docs.csv -o out.jsonl").exits(1).says("wrote 4 items").says("1 unparsed");
    assert!(sandbox.read("out.jsonl.unparsed.jsonl").contains("Sorry, no."));
    sandbox.run("generate tasks --from docs.csv -o out.jsonl").says("1 request (2 done already)");
}

#[test]
fn a_passage_that_the_server_finds_too_long_is_split_again() {
    let too_long = json!({"error": {"code": "context_length_exceeded", "message": "too long"}});
    let mock = Mock::responding(move |request| match request.body.to_string().len() {
        4000.. => Response::json(400, too_long.clone()),
        _ => Response::openai(TWO_PAIRS),
    });
    let sandbox = sandbox(&mock);
    let sentences: Vec<String> = (0..200).map(|number| format!("This is fact number {number}.")).collect();
    sandbox.write("long/a.txt", sentences.join(" "));
    sandbox.run("generate qa --from long -o out.csv");
    let items = sandbox.list("out.csv");
    assert!(sentences.iter().all(|sentence| items.iter().any(|item| item.text("source").contains(sentence))));
    sandbox.run("generate qa --from long -o out.csv").says("0 requests");
}

#[test]
fn the_next_round_learns_from_the_review_of_the_last() {
    let mock = Mock::replying(|_| TWO_PAIRS.into());
    let sandbox = sandbox(&mock);
    sandbox.run("generate qa --from docs.csv -o one.csv");
    sandbox.review("one.csv").toggle_tag(&[0], "too curt").unwrap();
    sandbox.run("reject one.csv --where prompt:why");
    sandbox.run("accept one.csv --where prompt:how");
    sandbox.run("generate qa --from docs.csv -o one.csv --examples one.csv").says("round 2");
    let sent = mock.requests().pop().unwrap().to_string();
    assert!(
        sent.contains("Gently.")
            && sent.contains("too curt")
            && !sent.contains("A lot.")
            && !sent.contains("References"),
        "{sent}"
    );
    assert_eq!(sandbox.list("one.csv")[6].text("round"), "2");
    sandbox.run("generate qa --from docs.csv -o one.csv --examples one.csv").says("round 2: 0 requests");
}

#[test]
fn every_other_recipe_makes_a_file_that_opens() {
    let replies = [
        "1. rain, floods\n2. vaccines, trials\n3. Rain, floods",
        "It rained.",
        "It worked.",
        "Instruction: Add\nInput: 1 2\nOutput: 3",
        "Patient: Hi\nAI-Assistant: Hello",
    ];
    let mock = Mock::scripted(replies.map(Response::openai));
    let sandbox = sandbox(&mock);
    sandbox.run("generate new-tags -o tags.csv -n 3").says("1 repeats left out");
    sandbox.run("generate tags-to-article --from tags.csv -o articles.csv --concurrency 1");
    assert_eq!(
        ["prompt", "response"].map(|role| sandbox.list("articles.csv")[1].text(role).to_owned()),
        ["vaccines, trials", "It worked."]
    );
    sandbox.run("generate open-tasks --topic sums -o tasks.jsonl");
    assert_eq!(sandbox.list("tasks.jsonl")[0].text("source"), "1 2");
    sandbox.run("generate conversation --from docs.csv -o chats.csv");
    assert_eq!(sandbox.list("chats.csv")[0].text("prompt"), "Hi");
}

#[test]
fn a_recipe_can_be_copied_but_cannot_choose_an_endpoint_or_replace_a_file() {
    let mock = Mock::replying(|_| TWO_PAIRS.into());
    let sandbox = sandbox(&mock);
    let copied = sandbox.run("recipes qa").stdout.replace("questions that", "riddles that");
    sandbox.write("mine.toml", &copied);
    assert!(sandbox.run("generate mine.toml --from docs.csv -o out.csv --dry-run").stdout.contains("5 riddles that"));
    sandbox.write("mine.toml", format!("endpoint = \"{}\"\n{copied}", mock.url()));
    sandbox.try_run("generate mine.toml --from docs.csv -o out.csv").exits(1).says("mine.toml, line 1");
    sandbox.try_run("generate qa --from docs.csv -o docs.csv").exits(2).says("this run reads it");
    sandbox.write("other.csv", "a,b\n1,2");
    sandbox.try_run("generate qa --from docs.csv -o other.csv").exits(1).says("was not generated");
    assert!(mock.requests().is_empty());
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn opengpts_real_replies_hold_275_pairs_and_32_conversations() {
    let mut file = csv::Reader::from_path(real_data("opengpt/raw_generated_data_for_example_project.csv")).unwrap();
    let replies: Vec<String> = file.records().map(|row| row.unwrap()[1].to_owned()).collect();
    let samples: Vec<Sample> = replies.iter().flat_map(|reply| read_reply(reply, Kind::Pairs)).collect();
    let pairs = samples.iter().filter(|sample| matches!(sample, Sample::Pair { .. })).count();
    assert_eq!((replies.len(), pairs, samples.len() - pairs), (70, 275, 32));
}
