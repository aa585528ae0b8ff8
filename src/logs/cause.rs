//! Finds the lines that tell one failure from another.

use super::tables::{BUILT_IN, Label};
use super::{Log, Phase, Role};

/// The frames of a backtrace that make its key. Lower ones change with inlining.
const TELLING_FRAMES: usize = 2;
/// How far below an opening line its message may stand.
const MESSAGE_WITHIN: usize = 4;

/// How much a cause tells, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CauseKind {
    /// A message of a compiler or a runtime.
    Error,
    /// The top frames of a backtrace that has no message.
    Frames,
    /// A line that many unrelated failures print.
    Vague,
    /// Only the signal is known. The key is its name.
    Signal,
}

/// Why a run failed, as far as its output says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    /// How much it tells.
    pub kind: CauseKind,
    /// The numbers of its lines, in order. Never empty.
    pub lines: Vec<usize>,
    /// Equal for two outputs of one failure: see [`Reader::key`](super::Reader::key).
    pub key: String,
}

impl Cause {
    /// Whether unrelated defects often have this same cause, as with a memory fault.
    pub fn is_common(&self) -> bool {
        match self.kind {
            CauseKind::Error | CauseKind::Frames => BUILT_IN.common.is_match(&self.key),
            CauseKind::Vague | CauseKind::Signal => true,
        }
    }
}

impl Log<'_> {
    /// The best cause that the output has; `None` if it has no line that could be one.
    pub fn cause(&self) -> Option<Cause> {
        self.errors()
            .next()
            .or_else(|| self.top_frames())
            .or_else(|| self.vague_line())
            .or_else(|| self.trailer())
            .or_else(|| self.signal())
    }

    /// Every error of the output, in order. The first is its cause.
    pub fn errors(&self) -> impl Iterator<Item = Cause> {
        self.numbers().filter_map(|line| match self.role(line)? {
            Role::Error | Role::Diagnostic => Some(self.of_lines(CauseKind::Error, vec![line])),
            Role::Opening => {
                let lines = [line].into_iter().chain(self.message_after(line));
                Some(self.of_lines(CauseKind::Error, lines.collect()))
            }
            Role::Closing => self.message_before(line),
            _ => None,
        })
    }

    fn top_frames(&self) -> Option<Cause> {
        let mut lines = Vec::new();
        let mut functions = Vec::new();
        for line in self
            .numbers()
            .filter(|&line| self.role(line) == Some(Role::Frame))
        {
            let function = BUILT_IN.around_function.replace(self.line(line), " ");
            let function = self
                .reader
                .key(function.as_deref().unwrap_or(self.line(line)));
            if !function.is_empty() {
                lines.push(line);
                functions.push(function);
            }
            if lines.len() == TELLING_FRAMES {
                break;
            }
        }
        let key = functions.join(" ");
        (!lines.is_empty()).then_some(Cause {
            kind: CauseKind::Frames,
            lines,
            key,
        })
    }

    fn vague_line(&self) -> Option<Cause> {
        let line = self.first_with(&[Role::Vague, Role::Closing])?;
        Some(self.of_lines(CauseKind::Vague, vec![line]))
    }

    /// What a tool printed just before its driver gave up is its message, known to us or not.
    /// In a run, that line may be the program's banner.
    fn trailer(&self) -> Option<Cause> {
        let line = self.first_with(&[Role::Trailer])?;
        let message = match self.phase {
            Phase::Compile => self.message_before(line),
            Phase::Run => None,
        };
        message.or_else(|| Some(self.of_lines(CauseKind::Vague, vec![line])))
    }

    fn signal(&self) -> Option<Cause> {
        let line = self.first_with(&[Role::Signal])?;
        let Label::Signal(name) = self.label(line)? else {
            return None;
        };
        Some(Cause {
            kind: CauseKind::Signal,
            lines: vec![line],
            key: name.clone(),
        })
    }

    fn first_with(&self, roles: &[Role]) -> Option<usize> {
        self.numbers()
            .find(|&line| self.role(line).is_some_and(|role| roles.contains(&role)))
    }

    fn of_lines(&self, kind: CauseKind, lines: Vec<usize>) -> Cause {
        let keys = lines.iter().map(|&line| self.reader.key(self.line(line)));
        let keys = keys.filter(|key| !key.is_empty());
        let key = keys
            .reduce(|first, second| first + " " + &second)
            .unwrap_or_default();
        Cause { kind, lines, key }
    }

    /// The unknown line above `closing`, past the code that it quotes.
    fn message_before(&self, closing: usize) -> Option<Cause> {
        let is_quoted = |line| match self.role(line) {
            Some(Role::Source) => true,
            Some(Role::Closing) => false,
            _ => self.line(line).starts_with([' ', '\t']),
        };
        let message = (0..closing).rfind(|&line| !is_quoted(line))?;
        self.is_unknown(message).then(|| Cause {
            kind: CauseKind::Error,
            lines: vec![message, closing],
            key: self.reader.key(self.line(message)),
        })
    }

    /// The line on which the message of `opening` goes on.
    fn message_after(&self, opening: usize) -> Option<usize> {
        for line in self.numbers().skip(opening + 1).take(MESSAGE_WITHIN) {
            match self.role(line) {
                None if self.line(line).is_empty() => {}
                Some(Role::Source | Role::Note) => {}
                Some(
                    Role::Launcher | Role::Exit | Role::Signal | Role::Opening | Role::Trailer,
                ) => return None,
                _ => return Some(line),
            }
        }
        None
    }
}
