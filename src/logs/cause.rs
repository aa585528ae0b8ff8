//! Finds the cause of a failure: the lines of its output that tell it from another failure.
//!
//! The lines are found first, and their key is made in a second step. That step runs many regular
//! expressions, so a caller that wants only the lines can leave it out.

use super::tables::{BUILT_IN, Label};
use super::{Log, Phase, Role};

/// How many frames from the top of a backtrace make its key. Lower ones change with inlining.
const TELLING_FRAMES: usize = 2;
/// How many lines below an opening line its message may stand.
const MESSAGE_WITHIN: usize = 4;

/// The kinds of cause, from the one that tells most to the one that tells least.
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

/// A cause whose lines are known, and whose key is still to be made.
enum Found<'a> {
    /// An error on one line, or on an opening line and the line that goes on with it.
    Error { lines: Vec<usize> },
    /// A line that the tables do not know, which a later line shows to be an error.
    Closed { message: usize, closing: usize },
    /// The top frames of a backtrace, and the keys of their functions.
    Frames {
        lines: Vec<usize>,
        functions: Vec<String>,
    },
    /// A line that many unrelated failures print.
    Vague { line: usize },
    /// A report of the signal with this name.
    Signal { line: usize, name: &'a str },
}

impl Found<'_> {
    fn kind(&self) -> CauseKind {
        match self {
            Self::Error { .. } | Self::Closed { .. } => CauseKind::Error,
            Self::Frames { .. } => CauseKind::Frames,
            Self::Vague { .. } => CauseKind::Vague,
            Self::Signal { .. } => CauseKind::Signal,
        }
    }

    fn into_lines(self) -> Vec<usize> {
        match self {
            Self::Error { lines } | Self::Frames { lines, .. } => lines,
            Self::Closed { message, closing } => vec![message, closing],
            Self::Vague { line } | Self::Signal { line, .. } => vec![line],
        }
    }
}

impl<'a> Log<'a> {
    /// The best cause that the output has; `None` if it has no line that could be one.
    pub fn cause(&self) -> Option<Cause> {
        let found = self.find_cause()?;
        Some(Cause {
            kind: found.kind(),
            key: self.key_of(&found),
            lines: found.into_lines(),
        })
    }

    /// The numbers of the lines of the [`cause`](Self::cause), without the cost of its key.
    pub fn cause_lines(&self) -> Option<Vec<usize>> {
        self.find_cause().map(Found::into_lines)
    }

    /// Whether the output has a [`cause`](Self::cause).
    pub fn has_cause(&self) -> bool {
        self.find_cause().is_some()
    }

    fn find_cause(&self) -> Option<Found<'a>> {
        self.first_error()
            .or_else(|| self.top_frames())
            .or_else(|| self.vague_line())
            .or_else(|| self.trailer())
            .or_else(|| self.signal())
    }

    fn key_of(&self, found: &Found) -> String {
        match found {
            Found::Error { lines } => self.key_of_lines(lines),
            // A closing line is the same for many errors, so it stays out of the key.
            Found::Closed { message, .. } => self.key_of_line(*message),
            Found::Frames { functions, .. } => functions.join(" "),
            Found::Vague { line } => self.key_of_line(*line),
            Found::Signal { name, .. } => (*name).to_owned(),
        }
    }

    fn key_of_line(&self, line: usize) -> String {
        self.reader.key(self.line(line))
    }

    /// The keys of some lines, with a space between them.
    fn key_of_lines(&self, lines: &[usize]) -> String {
        let mut joined = String::new();
        for &line in lines {
            let key = self.key_of_line(line);
            if joined.is_empty() {
                joined = key;
            } else if !key.is_empty() {
                joined.push(' ');
                joined.push_str(&key);
            }
        }
        joined
    }

    fn first_error(&self) -> Option<Found<'a>> {
        self.numbers().find_map(|line| self.error_at(line))
    }

    /// The error that this line states, opens or closes, if it does any of these.
    fn error_at(&self, line: usize) -> Option<Found<'a>> {
        match self.role(line)? {
            Role::Error | Role::Diagnostic => Some(Found::Error { lines: vec![line] }),
            Role::Opening => {
                let lines = match self.message_after(line) {
                    Some(message) => vec![line, message],
                    None => vec![line],
                };
                Some(Found::Error { lines })
            }
            Role::Closing => self.error_closed_by(line),
            _ => None,
        }
    }

    /// The first frames of a backtrace that name a function.
    fn top_frames(&self) -> Option<Found<'a>> {
        let mut lines = Vec::new();
        let mut functions = Vec::new();
        for line in self.numbers() {
            if self.role(line) != Some(Role::Frame) {
                continue;
            }
            let function = self.key_of_function(self.line(line));
            if !function.is_empty() {
                lines.push(line);
                functions.push(function);
            }
            if lines.len() == TELLING_FRAMES {
                break;
            }
        }
        (!lines.is_empty()).then_some(Found::Frames { lines, functions })
    }

    /// The key of the function that a frame of a backtrace names. It is empty if it names none.
    fn key_of_function(&self, frame: &str) -> String {
        match BUILT_IN.around_function.replace(frame, " ") {
            Some(function) => self.reader.key(&function),
            None => self.reader.key(frame),
        }
    }

    /// The first line which says only that a tool crashed, or closes an error that was not found.
    fn vague_line(&self) -> Option<Found<'a>> {
        let line = self.first_with(&[Role::Vague, Role::Closing])?;
        Some(Found::Vague { line })
    }

    /// The cause of an output that has only a line such as `linker command failed`.
    ///
    /// In a compiler's output, the unknown line before it is taken for the tool's message. In a
    /// run's output it is not, since it may be anything that the program printed.
    fn trailer(&self) -> Option<Found<'a>> {
        let line = self.first_with(&[Role::Trailer])?;
        if self.phase == Phase::Compile
            && let Some(error) = self.error_closed_by(line)
        {
            return Some(error);
        }
        Some(Found::Vague { line })
    }

    /// The first line in which a shell, a launcher or a runtime names a signal.
    fn signal(&self) -> Option<Found<'a>> {
        let line = self.first_with(&[Role::Signal])?;
        match self.label(line)? {
            Label::Signal(name) => Some(Found::Signal { line, name }),
            Label::Fault(_) => None,
        }
    }

    /// The first line that has one of these roles.
    fn first_with(&self, roles: &[Role]) -> Option<usize> {
        self.numbers()
            .find(|&line| self.role(line).is_some_and(|role| roles.contains(&role)))
    }

    /// The error that ends with the line `closing`. Its message is the nearest line above that is
    /// not quoted code, and must be one that the tables do not know.
    fn error_closed_by(&self, closing: usize) -> Option<Found<'a>> {
        let message = (0..closing).rfind(|&line| !self.is_quoted_code(line))?;
        self.is_unknown(message)
            .then_some(Found::Closed { message, closing })
    }

    /// Whether a line is known to be source, or is indented as the code under a message is.
    fn is_quoted_code(&self, line: usize) -> bool {
        match self.role(line) {
            Some(Role::Source) => true,
            Some(Role::Closing) => false,
            _ => self.line(line).starts_with([' ', '\t']),
        }
    }

    /// The line that has the message of the error which the line `opening` starts.
    fn message_after(&self, opening: usize) -> Option<usize> {
        for line in self.numbers().skip(opening + 1).take(MESSAGE_WITHIN) {
            match self.role(line) {
                // These may stand between the two.
                None if self.line(line).is_empty() => {}
                Some(Role::Source | Role::Note) => {}
                // Something else has begun, so this error has no message.
                Some(
                    Role::Launcher | Role::Exit | Role::Signal | Role::Opening | Role::Trailer,
                ) => return None,
                _ => return Some(line),
            }
        }
        None
    }
}
