//! Follows `#if 0` and `#if 1`, to know which lines no compiler ever reads.

/// The `#if` groups that are open, outermost first.
#[derive(Default)]
pub(super) struct Conditionals {
    groups: Vec<Group>,
}

#[derive(Clone, Copy)]
struct Group {
    /// The whole group lies in a branch that is never taken.
    is_in_dead_branch: bool,
    /// A branch so far is always taken, so that no later one is.
    is_decided: bool,
    /// The present branch is never taken.
    is_dead: bool,
}

impl Conditionals {
    /// Whether the lines at this point are left out, whatever macros are defined.
    pub fn is_dead(&self) -> bool {
        let innermost = self.groups.last();
        innermost.is_some_and(|group| group.is_in_dead_branch || group.is_dead)
    }

    /// Takes note of a preprocessor line: `command` is `#if`, say, and `rest` is all that follows.
    pub fn follow(&mut self, command: &str, rest: &str) {
        let Some((_, name)) = command.rsplit_once('#') else {
            return;
        };
        match name.trim_start() {
            "if" => {
                self.open_group();
                self.enter_branch(constant(rest));
            }
            "ifdef" | "ifndef" => self.open_group(),
            "elif" => self.enter_branch(constant(rest)),
            "elifdef" | "elifndef" | "else" => self.enter_branch(None),
            "endif" => {
                self.groups.pop();
            }
            _ => {}
        }
    }

    fn open_group(&mut self) {
        self.groups.push(Group {
            is_in_dead_branch: self.is_dead(),
            is_decided: false,
            is_dead: false,
        });
    }

    /// Starts the next branch of the innermost group. `condition` is `None` unless it is constant.
    fn enter_branch(&mut self, condition: Option<bool>) {
        if let Some(group) = self.groups.last_mut() {
            group.is_dead = group.is_decided || condition == Some(false);
            group.is_decided |= condition == Some(true);
        }
    }
}

/// The value of the condition that `text` starts with, if it is a plain constant.
fn constant(text: &str) -> Option<bool> {
    let line = text.lines().next()?;
    let before_comment = line.split("//").next()?.split("/*").next()?;
    match before_comment.trim_matches([' ', '\t', '(', ')']) {
        "0" | "false" => Some(false),
        "1" | "true" => Some(true),
        _ => None,
    }
}
