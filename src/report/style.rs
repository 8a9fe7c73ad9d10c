//! The colours of every human report. Write `{FAIL}text{FAIL:#}`; the output drops them where they are not wanted.

use anstyle::{AnsiColor, Style};

pub const FAIL: Style = AnsiColor::Red.on_default().bold();
pub const INDETERMINATE: Style = AnsiColor::Yellow.on_default().bold();
pub const PASS: Style = AnsiColor::Green.on_default().bold();
pub const WARNING: Style = AnsiColor::Magenta.on_default().bold();
pub const HINT: Style = AnsiColor::Cyan.on_default();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
