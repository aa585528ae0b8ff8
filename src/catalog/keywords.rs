//! The closed sets of words that a catalog uses.

use crate::keyword::keywords;

keywords! {
    /// How an issue fails.
    Outcome {
        WrongAnswer = "wrong_answer",
        FellBackToHost = "fell_back_to_host",
        Crash = "crash",
        RunError = "run_error",
        Timeout = "timeout",
        Ice = "ice",
        Rejected = "rejected",
    }
}

keywords! {
    /// How far a run got: the first word of `obs`.
    Stage {
        RunOk = "RUN_OK",
        RunFail = "RUN_FAIL",
        RunTimeout = "RUN_TIMEOUT",
        CompileFail = "COMPILE_FAIL",
        CompileTimeout = "COMPILE_TIMEOUT",
        NotApplicable = "NOT_APPLICABLE",
        HarnessError = "HARNESS_ERROR",
    }
}

keywords! { Lang { C = "c", Cpp = "cpp", Fortran = "f90" } }

keywords! {
    Legality {
        Confirmed = "confirmed",
        Checked = "checked",
        Supported = "supported",
        Ruled = "ruled",
        Unconfirmed = "unconfirmed",
        Open = "open",
        Contested = "contested",
        Refuted = "refuted",
    }
}

keywords! { TrackerStyle { Github = "github", Bugzilla = "bugzilla", Text = "text" } }

keywords! {
    SupportState { Correct = "correct", Incorrect = "incorrect", Unsupported = "unsupported", Unknown = "unknown" }
}
