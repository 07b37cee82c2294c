//! A database as numbered pages, of which any may be missing or damaged.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rusqlite::types::Value;

use super::log::Log;
use super::page::{Cell, Page, half_word_at, is_page_size, read_row, word_at};

/// Where the file's header has these.
const PAGE_SIZE_OFFSET: usize = 16;
const FIRST_FREE_LIST_OFFSET: usize = 32;
const FREE_PAGE_COUNT_OFFSET: usize = 36;
const USER_VERSION_OFFSET: usize = 60;

pub struct PageFile {
    file: File,
    page_bytes: usize,
    pages_in_file: u32,
    /// The latest committed version of each page that the log has.
    logged_pages: HashMap<u32, Vec<u8>>,
}

/// What can be reached of one table.
pub struct Tree {
    pub leaves: BTreeSet<u32>,
    pub is_whole: bool,
}

impl PageFile {
    /// There is none if the header gives no size for the pages.
    pub fn open(path: &Path) -> io::Result<Option<Self>> {
        let file = File::open(path)?;
        let mut header = [0; PAGE_SIZE_OFFSET + 2];
        file.read_exact_at(&mut header, 0)?;
        let page_bytes = match half_word_at(&header, PAGE_SIZE_OFFSET) {
            Some(1) => 65536,
            Some(bytes) if is_page_size(bytes) => bytes,
            _ => return Ok(None),
        };
        let pages = file.metadata()?.len().div_ceil(page_bytes as u64);
        let pages_in_file = u32::try_from(pages).unwrap_or(u32::MAX);
        Ok(Some(Self { file, page_bytes, pages_in_file, logged_pages: HashMap::new() }))
    }

    /// Lays the log's commits over the file, in memory.
    pub fn replay(&mut self, log: &mut Log) -> io::Result<()> {
        let mut uncommitted = HashMap::new();
        while let Some(frame) = log.next_frame()?
            && frame.page.len() == self.page_bytes
        {
            uncommitted.insert(frame.page_number, frame.page);
            if frame.ends_commit {
                self.logged_pages.extend(uncommitted.drain());
            }
        }
        Ok(())
    }

    pub fn user_version(&self) -> Option<u32> {
        word_at(&self.page(1)?, USER_VERSION_OFFSET)
    }

    pub fn page_numbers(&self) -> BTreeSet<u32> {
        (1..=self.pages_in_file).chain(self.logged_pages.keys().copied()).collect()
    }

    /// A page that was cut short is filled up with zeros. One that the disk cannot read is missing.
    fn page(&self, number: u32) -> Option<Vec<u8>> {
        if let Some(page) = self.logged_pages.get(&number) {
            return Some(page.clone());
        }
        if !(1..=self.pages_in_file).contains(&number) {
            return None;
        }
        let mut page = vec![0; self.page_bytes];
        self.file.read_at(&mut page, u64::from(number - 1) * self.page_bytes as u64).ok()?;
        Some(page)
    }

    /// The pages that no table uses, which may still hold deleted rows. There are none to give if any may be missed.
    pub fn free_pages(&self) -> Option<BTreeSet<u32>> {
        let header = self.page(1)?;
        let mut free = BTreeSet::new();
        // Each page of the list has the number of the next, a count, and then so many free pages.
        let mut next = word_at(&header, FIRST_FREE_LIST_OFFSET)?;
        while next != 0 && free.insert(next) {
            let list = self.page(next)?;
            for index in 0..word_at(&list, 4)? as usize {
                free.insert(word_at(&list, 8 + 4 * index)?);
            }
            next = word_at(&list, 0)?;
        }
        if free.len() != word_at(&header, FREE_PAGE_COUNT_OFFSET)? as usize {
            return None;
        }
        Some(free)
    }

    pub fn tree(&self, root: u32) -> Tree {
        let mut tree = Tree { leaves: BTreeSet::new(), is_whole: true };
        let mut seen = BTreeSet::new();
        let mut waiting = vec![root];
        while let Some(number) = waiting.pop() {
            if !seen.insert(number) {
                tree.is_whole = false;
                continue;
            }
            let bytes = self.page(number).unwrap_or_default();
            let page = Page::new(number, &bytes);
            if let Some(children) = page.children() {
                waiting.extend(children);
            } else if page.cells().is_some() {
                tree.leaves.insert(number);
            } else {
                tree.is_whole = false;
            }
        }
        tree
    }

    /// Passes the id and the values of each row that can be read to `visit`, if the page is a leaf.
    pub fn for_each_row<Failure>(
        &self,
        number: u32,
        mut visit: impl FnMut(i64, Vec<Value>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let bytes = self.page(number).unwrap_or_default();
        for cell in Page::new(number, &bytes).cells().unwrap_or_default() {
            if let Some(values) = self.row(&cell) {
                visit(cell.row_id, values)?;
            }
        }
        Ok(())
    }

    fn row(&self, cell: &Cell) -> Option<Vec<Value>> {
        let mut row = cell.start.to_vec();
        let mut seen = BTreeSet::new();
        // Each further page has the number of the next, and then its share of the row.
        let mut next = cell.next_page;
        while row.len() < cell.length {
            let number = next?;
            if !seen.insert(number) {
                return None;
            }
            let page = self.page(number)?;
            next = word_at(&page, 0);
            row.extend(&page[4..]);
        }
        row.truncate(cell.length);
        read_row(&row)
    }
}
