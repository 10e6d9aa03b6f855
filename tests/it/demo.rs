use crate::support::Sandbox;

#[test]
fn the_demo_writes_four_jobs_and_keeps_what_is_there() {
    let sandbox = Sandbox::new();
    sandbox.run("demo").says("curate curate-demo/notes/train.csv");
    let preset = |file| sandbox.stats(&format!("curate-demo/{file}"))["preset"].take();
    let presets = ["samples.csv", "notes/train.csv", "articles.csv", "readmission/test.csv"].map(preset);
    assert_eq!(presets, ["pairs", "nbme", "tagged", "readmission"]);
    sandbox.write("curate-demo/samples.csv", "instruction,solution\nMine?,Yes.\n");
    sandbox.open("demo").wait_for("Mine?").quit();
}

#[test]
fn completions_and_man_pages_know_each_commands_flags() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(sandbox.run(&format!("completions {shell}")).stdout.contains("learn-from"), "{shell}");
    }
    assert!(sandbox.run("man").stdout.contains(".TH curate 1"));
    sandbox.run("man pages");
    assert!(sandbox.read("pages/curate-export.1").contains("split"));
}

#[test]
fn deleting_a_review_starts_again_from_the_first_item() {
    let sandbox = Sandbox::new();
    sandbox.open("demo").press("aa").wait_for("3 of 40").quit();
    std::fs::remove_dir_all(sandbox.path("curate-demo")).unwrap();
    sandbox.open("demo").wait_for("· 1 of 40").quit();
}
