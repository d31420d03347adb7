//! Reads what a dispatch has left in its [`MessageArea`].

use crate::backend::{Log, Wording};
use crate::{Error, Result};
use twinkernel_ir::RecordId;
use twinkernel_ir::format::{Notes, word_count};
use twinkernel_ir::shader::MessageArea;

pub fn read_log(
    area: MessageArea,
    words: &[[u8; 4]],
    wording: &Wording,
    log: &mut Log,
) -> Result<()> {
    let word = |position: u32| u32::from_le_bytes(words[position as usize]);
    let [low, high] = [0, 1].map(|half| u64::from(word(MessageArea::LOG_LOST + half)));
    log.lose(high << 32 | low);
    let end =
        area.log_words().min(MessageArea::LOG_RECORDS.saturating_add(word(MessageArea::LOG_USED)));
    let (mut next, mut values) = (MessageArea::LOG_RECORDS, Vec::new());
    // A record that did not fit has left zeros.
    while let Some(id) = (next < end).then(|| word(next).checked_sub(1)).flatten() {
        let len = |record: &twinkernel_ir::format::Record| {
            word_count(&record.pieces) + usize::from(wording.has_labels)
        };
        let after =
            wording.formats.records.get(id as usize).map(|record| next + 2 + len(record) as u32);
        let after = after
            .filter(|after| *after <= end)
            .ok_or_else(|| Error::internal("a printed record is garbled"))?;
        values.clear();
        values.extend((next + 2..after).map(word));
        log.push(word(next + 1) as usize, RecordId(id), &values);
        next = after;
    }
    Ok(())
}

/// The notes, if they are those of the thread `index` that stopped with `code`.
pub fn read_notes(area: MessageArea, words: &[[u8; 4]], code: u32, index: usize) -> Option<Notes> {
    if !area.has_notes() {
        // Every number in its messages is known at build time.
        return Some(Notes::default());
    }
    let words = &words[area.log_words() as usize..area.words() as usize];
    let word = |position: u32| words.get(position as usize).map(|word| u32::from_le_bytes(*word));
    let ticket_of = |half: u32| half >> MessageArea::TICKET_SHIFT;
    let is_sure = !word(MessageArea::LOWEST)? as usize == index
        && ticket_of(word(MessageArea::TICKETS)?) == 0;
    let ticket = ticket_of(word(MessageArea::HALVES)?);
    // What follows the thread's last word is zero, or has an earlier ticket.
    let mut own = (MessageArea::HALVES..).step_by(2).map_while(|position| {
        let halves = [word(position)?, word(position + 1)?];
        let [low, high] = halves.map(|half| half % (1 << MessageArea::TICKET_SHIFT));
        (halves.map(ticket_of) == [ticket; 2]).then_some(high << MessageArea::TICKET_SHIFT | low)
    });
    (is_sure && own.next()? == code).then(|| {
        let values = own.by_ref().take(area.value_words as usize).collect();
        Notes { values, records: own.collect() }
    })
}
