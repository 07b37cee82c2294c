//! Copies every row that can still be read, from a ledger whose pages are damaged, into a temporary one.
//!
//! SQLite refuses a file that was cut short, and cannot get past a bad page. So this reads the pages itself. It judges
//! no row: whoever reads the copy checks each against its checksum, as in any ledger.

use std::collections::BTreeSet;

use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};
use tracing::warn;

use super::database::{check_header, set_format};
use super::folder::Folder;
use super::raw::{Log, PageFile, Tree};
use super::stale_log::{LogKind, judge_log, warn_of_ignored_log};
use crate::error::{Error, FolderFault};

const SCHEMA_PAGE: u32 = 1;
/// Without the definitions of these, nothing can be read.
const NEEDED_TABLES: [&str; 3] = ["runs", "results", "shut_out"];

/// A table of the damaged file, which the copy has too.
struct Table {
    name: String,
    columns: usize,
    tree: Tree,
}

/// Gives the copy, in the same format. It is gone once it is closed. The folder is not changed.
pub fn copy_readable_rows(folder: &Folder) -> Result<Connection, Error> {
    let fault = "the start of its ledger is lost".to_owned();
    let beyond_salvage =
        || Error::from(FolderFault::BeyondSalvage { folder: folder.path().to_owned(), fault: fault.clone() });
    match check_header(&folder.ledger_path()) {
        Err(Error::Damaged(_)) => return Err(beyond_salvage()),
        checked => checked?,
    }
    let pages = open_pages(folder)?.ok_or_else(beyond_salvage)?;

    // With no name, SQLite keeps it in a temporary file.
    let copy = Connection::open("")?;
    copy.execute_batch("BEGIN")?;
    let tables = create_tables(&pages, &copy)?;
    if !NEEDED_TABLES.iter().all(|needed| tables.iter().any(|table| table.name == *needed)) {
        return Err(beyond_salvage());
    }
    for table in &tables {
        for &leaf in &table.tree.leaves {
            pages.for_each_row(leaf, |row_id, values| insert(&copy, table, row_id, values))?;
        }
    }
    copy_unreached_leaves(&pages, &tables, &copy)?;
    set_format(&copy, pages.user_version().ok_or_else(beyond_salvage)?)?;
    copy.execute_batch("COMMIT")?;
    Ok(copy)
}

fn open_pages(folder: &Folder) -> Result<Option<PageFile>, Error> {
    let path = folder.ledger_path();
    let Some(mut pages) = PageFile::open(&path).map_err(Error::file(&path))? else {
        return Ok(None);
    };
    let log_path = folder.log_path();
    let open_log = || Log::open(&log_path).map_err(Error::file(&log_path));
    let Some(mut log) = open_log()? else {
        return Ok(Some(pages));
    };
    if folder.has_owner_at_work()? || judge_log(folder)? == LogKind::Own {
        pages.replay(&mut log).map_err(Error::file(&log_path))?;
    } else {
        warn_of_ignored_log(folder);
    }
    if open_log()?.map(|log| log.header()) != Some(log.header()) {
        return Err(FolderFault::ChangedWhileRead(folder.path().to_owned()).into());
    }
    Ok(Some(pages))
}

/// Gives the copy the tables that the file says it has.
fn create_tables(pages: &PageFile, copy: &Connection) -> Result<Vec<Table>, Error> {
    let mut tables = Vec::new();
    for leaf in pages.tree(SCHEMA_PAGE).leaves {
        pages.for_each_row(leaf, |_, values| {
            let [_, Value::Text(name), _, Value::Integer(root), Value::Text(sql)] = &values[..] else {
                return Ok(());
            };
            if let Some(columns) = create_table(copy, name, sql)? {
                let tree = pages.tree(u32::try_from(*root).unwrap_or(0));
                tables.push(Table { name: name.clone(), columns, tree });
            }
            Ok::<(), Error>(())
        })?;
    }
    Ok(tables)
}

/// Gives the number of its columns, if `sql` defines a table of this name and does nothing else.
fn create_table(copy: &Connection, name: &str, sql: &str) -> Result<Option<usize>, Error> {
    let is_plain_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    // Renaming a table puts its name in quotes.
    let starts = [format!("CREATE TABLE {name} ("), format!("CREATE TABLE \"{name}\" (")];
    if !is_plain_name || !starts.iter().any(|start| sql.starts_with(start)) || copy.execute(sql, []).is_err() {
        return Ok(None);
    }
    let statement = copy.prepare(&format!("SELECT * FROM \"{name}\""))?;
    Ok(Some(statement.column_count()))
}

/// Copies the leaves that hung below a lost page. Each row goes to the table whose columns it fits.
fn copy_unreached_leaves(pages: &PageFile, tables: &[Table], copy: &Connection) -> Result<(), Error> {
    let broken: Vec<&Table> = tables.iter().filter(|table| !table.tree.is_whole).collect();
    if broken.is_empty() {
        return Ok(());
    }
    // A free page may hold rows that were deleted, such as results that were withdrawn, and their checksums are good.
    let Some(free) = pages.free_pages() else {
        warn!("the list of free pages is damaged too, so rows below a lost page are left out");
        return Ok(());
    };
    let reached: BTreeSet<u32> = tables.iter().flat_map(|table| &table.tree.leaves).copied().collect();
    for number in pages.page_numbers() {
        if free.contains(&number) || reached.contains(&number) {
            continue;
        }
        for table in &broken {
            pages.for_each_row(number, |row_id, values| insert(copy, table, row_id, values))?;
        }
    }
    Ok(())
}

/// Leaves out a row that does not fit the table, or that it has already.
fn insert(copy: &Connection, table: &Table, row_id: i64, mut values: Vec<Value>) -> Result<(), Error> {
    if values.len() != table.columns {
        return Ok(());
    }
    // An `INTEGER PRIMARY KEY` is not stored, since it is the row's id.
    if values[0] == Value::Null {
        values[0] = Value::Integer(row_id);
    }
    let places = vec!["?"; table.columns].join(", ");
    let mut statement = copy.prepare_cached(&format!("INSERT INTO \"{}\" VALUES ({places})", table.name))?;
    match statement.execute(params_from_iter(values)).map_err(Error::from) {
        Ok(_) | Err(Error::Damaged(_)) => Ok(()),
        Err(other) => Err(other),
    }
}

#[cfg(test)]
mod tests;
