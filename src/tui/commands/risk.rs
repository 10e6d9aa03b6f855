//! Correcting an admission's label, and the `c` of its score.

use crate::error::{Error, Result};
use crate::model::ChunkScale;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::Prompt;
use crate::tui::editor::Editor;

pub const RISK: Topic = Topic {
    title: "Risk scores",
    context: Context::Browse,
    commands: &[
        command("flip-label", "l", "correct the label of the whole admission", flip_label)
            .only_with(has_scores)
            .on_whole_view()
            .bar_when(1, "flip label", has_scores),
        command("most-wrong", "M", "sort the admissions by most confidently wrong", |app| {
            require_scores(app).and_then(|()| super::stats::sort(app, "wrong".into()))
        })
        .only_with(has_scores)
        .on_whole_view()
        .bar_when(2, "most wrong", has_scores),
        command("set-c", "", "set c: the higher it is, the more an admission's top chunk counts", set_scale)
            .only_with(has_scores),
    ],
};

pub fn has_scores(app: &App) -> bool {
    app.review.schema().risk.is_some()
}

fn require_scores(app: &App) -> Result<()> {
    if has_scores(app) { Ok(()) } else { Err(app.review.dataset.why_unscored()) }
}

/// A selection takes the label that its first admission gets.
fn flip_label(app: &mut App) -> Result<()> {
    require_scores(app)?;
    let rows = app.targets()?;
    let Some(admission) = app.review.admissions(&rows).into_iter().next() else {
        return app.page()?.workable().map(drop);
    };
    let done = app.review.label_admissions(&rows, !admission.label)?;
    app.selection.clear();
    app.tell(done, "nothing changed");
    Ok(())
}

fn set_scale(app: &mut App) -> Result<()> {
    require_scores(app)?;
    app.mode = Mode::Prompt(Prompt {
        label: "c in (max + mean·n/c) / (1 + n/c)",
        editor: Editor::suggesting(&app.review.chunk_scale.to_string()),
        then: Box::new(|app, typed| {
            let scale: ChunkScale = typed.parse().map_err(|reason: &str| Error::new(reason).hint("the usual is 2"))?;
            app.review.set_chunk_scale(scale)?;
            let is_stale = app.sorted_by.as_ref().is_some_and(|order| order.ends_with("wrong"));
            app.say(format!("c is now {scale}{}", if is_stale { "; M sorts again" } else { "" }));
            Ok(())
        }),
    });
    Ok(())
}
