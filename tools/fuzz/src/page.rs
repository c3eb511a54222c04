//! What a page sends. Each line of an input is one message.

// They are private, and the rest of the server would only slow the build.
#[path = "../../../server/src/page/messages.rs"]
#[allow(dead_code, reason = "some fields are only for the server")]
mod messages;

use std::sync::LazyLock;

use player_engine::Control;
use player_show::edit::ShowEditor;

use self::messages::{Edit, EditRequest, PageMessage};
use crate::stage::{self, LoadedShow, SHOW, look, play};

const MOST_MESSAGES: usize = 12;

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == b'\n').take(MOST_MESSAGES)
}

/// Its commands go to a show that is playing.
pub(crate) fn socket(bytes: &[u8]) -> bool {
    static SHOWS: LazyLock<[LoadedShow; 2]> = LazyLock::new(|| [None, Some("tap")].map(LoadedShow::new));
    let control = |line| match serde_json::from_slice(line).ok()? {
        PageMessage::Command(line, _) => Control::parse(&line).ok(),
        _ => None,
    };
    let controls = Vec::from_iter(lines(bytes).filter_map(control));
    if controls.is_empty() {
        return false;
    }
    let mut player = SHOWS[usize::from(controls.contains(&Control::Tap))].player(false);
    for control in controls {
        player.obey(control);
        play(&mut player, 2);
    }
    look(&mut player);
    true
}

/// A saved change must leave a sound show, and be undone to the letter. A refused one must leave no trace.
pub(crate) fn edit(bytes: &[u8]) -> bool {
    let edits = Vec::from_iter(lines(bytes).filter_map(|it| serde_json::from_slice::<EditRequest>(it).ok()));
    if edits.is_empty() {
        return false;
    }
    let mut editor = ShowEditor::new(stage::write("edited.toml", SHOW.as_bytes()));
    let (mut version, mut is_saved) = (editor.document().expect("a show").version, false);
    for EditRequest { edit, .. } in edits {
        let outcome = match edit {
            Edit::Changes(changes) => editor.change(&version, &changes),
            Edit::Undo {} => editor.step(&version, true),
            Edit::Redo {} => editor.step(&version, false),
            Edit::Beats { .. } | Edit::Choreograph { .. } => continue,
        };
        let after = editor.document().expect("what was saved can be read");
        assert!(after.tree.is_some() && after.findings.iter().all(|it| !it.is_fault), "a fault was saved");
        assert!(outcome.is_ok() || after.version == version, "a refused change was saved");
        (version, is_saved) = (after.version, is_saved || outcome.is_ok());
    }
    while editor.step(&version, true).is_ok() {
        version = editor.document().expect("what was saved can be read").version;
    }
    assert_eq!(editor.text_at(&version).expect("a show"), SHOW);
    is_saved
}
