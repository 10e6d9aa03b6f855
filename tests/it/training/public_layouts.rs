//! The ways in which well-known public sets lay out their columns.

use serde_json::json;

use super::{accepted, exported, turn};

#[test]
fn a_prompt_that_each_answer_repeats_is_said_once() {
    let chat = |answer| json!([turn("user", "Why?"), turn("assistant", answer)]);
    let row = json!({"prompt": "Why?", "chosen": chat("It helps a lot."), "rejected": chat("No."), "messages": chat("It helps a lot.")});
    let sandbox = accepted("a.jsonl", &row.to_string());
    assert_eq!(exported(&sandbox, "a.jsonl --format messages")[0]["messages"], chat("It helps a lot."));
    sandbox.run("replace a.jsonl Why How --in prompt --where is:any");
    assert_eq!(exported(&sandbox, "a.jsonl --format dpo")[0]["prompt"], json!([turn("user", "How?")]));
    sandbox.run("replace a.jsonl lot bit --where is:any");
    sandbox.run("export a.jsonl").says("\"messages\" still has the old text in 1 edited item");
}

#[test]
fn what_is_said_of_each_side_is_swapped_with_it() {
    let sandbox = accepted("a.csv", "prompt,chosen,rejected,score_chosen,score_rejected,sft\nWhy?,[A],[B],8,3,[A]\n");
    sandbox.open("a.csv").press("2").wait_for("edited").quit();
    assert!(sandbox.run("export a.csv --where is:any").stdout.ends_with("Why?,[B],[A],3,8,[B]\n"));
}

#[test]
fn two_whole_transcripts_and_openais_pairs_make_preferences() {
    let transcripts = json!({"chosen": "Human: Why?\n\nAssistant: A", "rejected": "Human: Why?\n\nAssistant: B"});
    assert_eq!(exported(&accepted("a.jsonl", &transcripts.to_string()), "a.jsonl --format dpo"), [transcripts]);
    let (prompt, [a, b]) = (json!([turn("user", "Why?")]), ["A", "B"].map(|text| json!([turn("assistant", text)])));
    let row = json!({"input": {"messages": prompt}, "preferred_output": a, "non_preferred_output": b});
    let pairs = exported(&accepted("a.jsonl", &row.to_string()), "a.jsonl --format dpo");
    assert_eq!(pairs, [json!({"prompt": prompt, "chosen": a, "rejected": b})]);
}

#[test]
fn a_system_prompt_joins_the_chat_under_its_usual_names() {
    for header in ["system_prompt,question,response", "system,user,assistant"] {
        let chats = exported(&accepted("a.csv", &format!("{header}\nBe brief,Why?,So\n")), "a.csv --format messages");
        assert_eq!(
            chats[0]["messages"],
            json!([turn("system", "Be brief"), turn("user", "Why?"), turn("assistant", "So")])
        );
    }
    let sandbox = accepted("a.csv", "instruction,question,answer\nBe brief,Why?,So\n");
    sandbox.run("export a.csv --format messages").says("without its instruction");
}

#[test]
fn an_input_that_only_late_rows_have_is_kept() {
    let early = format!("{}\n", json!({"instruction": "Say it", "output": "word ".repeat(200)})).repeat(100);
    let late = json!({"instruction": "Translate", "input": "Hello", "output": "Bonjour"});
    assert_eq!(exported(&accepted("a.jsonl", &format!("{early}{late}")), "a.jsonl --format alpaca")[100], late);
}

#[test]
fn a_source_that_only_names_a_dataset_grounds_nothing() {
    let row = |dose| {
        format!("oasst1,How much is dose {dose}?,Take {dose} mg with a glass of water after each of your meals.\n")
    };
    let sandbox = accepted("a.csv", &format!("source,instruction,output\n{}", [10, 20, 30, 40].map(row).concat()));
    assert!(sandbox.list("a.csv").iter().flat_map(|item| &item.texts).all(|text| text.role != "source"));
    sandbox.run("export a.csv -o out.csv --split 50/25/25");
    sandbox.try_run("export a.csv -o out.csv --split 50/50").exits(1).says("out.validation.csv is from another split");
}

#[test]
fn a_history_joins_the_chat_in_any_form_or_is_refused() {
    let with = |history: &str| accepted("a.csv", &format!("instruction,output,history\nMore?,Sure,\"{history}\"\n"));
    for history in ["[['Hi', 'Hello']]", "[{'role': 'user', 'content': 'Hi'}, {'from': 'gpt', 'value': 'Hello'}]"] {
        let sandbox = with(history);
        assert_eq!(exported(&sandbox, "a.csv --format messages")[0]["messages"][1], turn("assistant", "Hello"));
        assert!(exported(&sandbox, "a.csv --format jsonl")[0]["history"].is_array());
        sandbox.try_run("replace a.csv Hi \"it's\" --in history --where is:any").exits(1).says("no longer be a list");
    }
    with("[['Hi', None]]").try_run("export a.csv --format messages").exits(1).says("history, tools or tool calls");
}

#[test]
fn one_exchange_under_different_system_prompts_is_no_duplicate() {
    let sandbox =
        accepted("a.csv", "system,instruction,output\nBe brief,More?,Sure\nBe kind,More?,Sure\nBe kind,More?,Sure\n");
    assert_eq!(sandbox.list("a.csv --where 'check:duplicate or check:near-duplicate'").len(), 1);
}

#[test]
fn tags_train_the_same_however_their_list_is_written() {
    for tags in ["rain, floods", "['rain', 'floods']", r#"[""rain"",""floods""]"#] {
        let sandbox = accepted("a.csv", &format!("keywords,articles\n\"{tags}\",It rained.\n"));
        assert_eq!(exported(&sandbox, "a.csv --format alpaca")[0]["instruction"], "rain, floods");
    }
}

#[test]
fn details_that_only_share_a_name_stay_out_of_a_chat() {
    let chat = json!([turn("user", "Why?"), turn("assistant", "So")]);
    let row = json!({"messages": chat, "input": "Why?", "history": [{"by": "import", "at": "2020"}]});
    assert_eq!(exported(&accepted("a.jsonl", &row.to_string()), "a.jsonl --format messages")[0]["messages"], chat);
}

#[test]
fn a_test_item_overlaps_under_any_system_prompt() {
    let sandbox = accepted("a.csv", "system,prompt,response\nBe brief,Why?,So\n");
    sandbox.write("test.csv", "prompt,response\nWhy?,So\n");
    assert_eq!(sandbox.list("a.csv --against test.csv --where check:test-overlap").len(), 1);
}
