use super::driver::Driver;

const CHUNKS: &str = "ID,TEXT,Label,score\n7.0,fell,1,0.9\n8.0,pain,0,0.8\n7.0,home,1,0.1\n9.0,rash,0,0.2\n";

#[test]
fn one_key_corrects_a_whole_admission_whose_chunks_lie_apart() {
    let mut driver = Driver::with_file("t.csv", CHUNKS);
    driver.assert_shows("Admission 7 · label 1").assert_shows("Risk  0.70").assert_shows("Chunk 0.90");
    driver.press("l").assert_shows("set the label to 0 on 1 admission (2 chunks)");
    driver.press("j").assert_shows("Chunk 0.10").assert_shows("label 0, was 1").assert_shows("≠ the model says 1");
    assert_eq!(driver.item().class.as_deref(), Some("0"));
    assert!(!driver.press("l").item().is_edited());
    assert!(!driver.press("uu").item().is_edited());
}

#[test]
fn sorting_and_c_change_what_is_shown() {
    let mut driver = Driver::with_file("t.csv", CHUNKS);
    driver.press("M").assert_shows("Admission 8 · label 0");
    driver.press("J:set-c<enter>6<enter>").assert_shows("c = 6").assert_shows("Risk  0.80");
    driver.press("<ctrl-r>").assert_shows("c = 6");
}

#[test]
fn the_charts_compare_before_and_after_at_any_size() {
    let mut driver = Driver::with_file("t.csv", CHUNKS);
    driver
        .press("Jl")
        .press("i")
        .assert_shows("before corrections   0.5000")
        .assert_shows("after corrections    1.0000");
    driver.assert_shows("false positive rate");
    for keys in ["j", "<esc>"] {
        driver.press(keys);
        for (width, height) in [(1, 1), (20, 5), (40, 13), (72, 14), (300, 90)] {
            driver.resize(width, height);
            assert_eq!(driver.screen().lines().count(), usize::from(height));
        }
    }
}
