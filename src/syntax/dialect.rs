//! The languages and source forms that can be read.

/// A language, or for Fortran one of its two source forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
    /// Free-form Fortran.
    Fortran,
    FixedFortran,
    /// The commands of a recipe. No program has this dialect.
    Shell,
}

impl Dialect {
    /// The dialect of a program with this file extension. As for compilers, `.C` is C++.
    pub fn of_extension(extension: &str) -> Option<Self> {
        // Letter case matters only here.
        if extension == "c" {
            return Some(Self::C);
        }
        match extension.to_ascii_lowercase().as_str() {
            "c" | "cc" | "cpp" | "cxx" | "c++" => Some(Self::Cpp),
            "f90" | "f95" | "f03" | "f08" | "f18" => Some(Self::Fortran),
            "f" | "for" | "ftn" | "f77" => Some(Self::FixedFortran),
            _ => None,
        }
    }

    /// The dialect of the program at `path`, by its extension.
    pub fn of_file(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        Self::of_extension(extension)
    }

    /// Whether it is Fortran, in either form.
    pub fn is_fortran(self) -> bool {
        matches!(self, Self::Fortran | Self::FixedFortran)
    }
}
