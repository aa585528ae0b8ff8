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
        CompileOk = "COMPILE_OK",
        CompileFail = "COMPILE_FAIL",
        CompileTimeout = "COMPILE_TIMEOUT",
        NotApplicable = "NOT_APPLICABLE",
        HarnessError = "HARNESS_ERROR",
    }
}

keywords! {
    /// The language of a source. Free and fixed form are one Fortran.
    Lang { C = "c", Cpp = "cpp", Fortran = "f90" }
}

keywords! {
    /// How sure it is that a program is legal.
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

keywords! {
    /// The markup that a vendor's tracker takes.
    TrackerStyle { Github = "github", Bugzilla = "bugzilla", Text = "text" }
}

keywords! {
    /// What a feature test found.
    SupportState {
        Correct = "correct",
        Incorrect = "incorrect",
        Unsupported = "unsupported",
        Unknown = "unknown",
    }
}
