//! Reading files of rows.
