//! Counts rows by some key, so that many alike can share one message.

use crate::diagnostic::Place;
use crate::prose;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

/// Some rows that have a thing in common. They print as `3 rows`.
#[derive(Clone, Debug)]
pub struct Rows {
    pub count: usize,
    /// Where the first of them stands, by file and line.
    pub first: Place,
}

impl Rows {
    /// Adds up a list of them, keeping the place of the list's first item. `None` if it is empty.
    pub fn sum<'a>(mut list: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let mut sum = list.next()?.clone();
        sum.count += list.map(|rows| rows.count).sum::<usize>();
        Some(sum)
    }

    fn add(&mut self, other: Self) {
        self.count += other.count;
        if other.first < self.first {
            self.first = other.first;
        }
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&prose::count(self.count, "row"))
    }
}

/// Rows by a key. The result does not depend on the order in which they are added.
#[derive(Debug)]
pub struct RowsBy<K>(BTreeMap<K, Rows>);

impl<K> Default for RowsBy<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord> RowsBy<K> {
    /// Counts one row.
    pub fn add(&mut self, key: K, file: &Place, line: usize) {
        let rows = self.0.entry(key).or_insert_with(|| Rows {
            count: 0,
            first: file.at_line(line),
        });
        rows.count += 1;
        // Comparing the parts spares making a `Place` for each row.
        let is_earlier = (&file.file, Some(line)) < (&rows.first.file, rows.first.line);
        if is_earlier {
            rows.first = file.at_line(line);
        }
    }

    /// Adds what another thread has counted.
    pub fn merge(&mut self, other: Self) {
        for (key, rows) in other.0 {
            match self.0.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(rows),
                Entry::Occupied(entry) => entry.into_mut().add(rows),
            }
        }
    }

    /// How many rows there are, under all keys.
    pub fn total(&self) -> usize {
        self.0.values().map(|rows| rows.count).sum()
    }

    /// Each key with its rows, in the order of the keys.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &Rows)> {
        self.0.iter()
    }
}
