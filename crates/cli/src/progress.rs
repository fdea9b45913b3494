//! The progress bar, which shows only on a terminal.

use std::sync::LazyLock;

use indicatif::{ProgressBar, ProgressStyle};

static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::no_length);

pub fn show(task: &str, done: u64, total: u64) {
    if BAR.message() != task {
        let template =
            if total > 0 { "{msg} {wide_bar} {percent:>3}% {elapsed}" } else { "{msg} {spinner} {elapsed}" };
        BAR.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        BAR.reset();
        BAR.set_message(task.to_owned());
    }
    BAR.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
}

/// Makes way for other output.
pub fn clear() {
    BAR.finish_and_clear();
    BAR.set_message("");
}
