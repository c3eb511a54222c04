//! Chosen channels, as the OSC messages and DMX slots that other tools want. Nothing here reads a clock or
//! opens a socket.
//!
//! Rules are checked against a profile once, and become encoders that only patch prepared bytes.
//!
//! ```
//! use player_mapping::{MessageRule, Messages, Selection, Template};
//!
//! let profile = player_profiles::catalogue::profile("Basic.basic_human", None).unwrap();
//! let selection = Selection { selectors: vec!["hand_ik.L/location".parse()?], ..Selection::default() };
//! let (address, behaviour) = (Template::address("/hand")?, Default::default());
//! let rule = MessageRule { address, text: None, selection, is_integer: false, behaviour };
//! let mut messages = Messages::default();
//! messages.add(&rule, &Default::default(), &profile)?;
//! assert_eq!(messages.to_string(), "/hand fff");
//! # Ok::<(), player_mapping::Error>(())
//! ```

mod aim;
mod behaviour;
mod dmx;
mod error;
mod extents;
mod joint_selector;
mod joint_tracker;
mod lane;
mod messages;
mod patch;
mod psn;
mod sacn_discovery;
mod sacn_source;
mod selector;
mod signal;
mod slot_rule;
mod template;
mod vmc;

pub use aim::{AimCheck, MovingHead};
pub use behaviour::{Behaviour, When, is_same_name};
pub use dmx::{DmxEncoder, DmxProtocol, MAX_DMX_RATE};
pub use error::Error;
pub use extents::{MovingValue, RigExtents, Span};
pub use joint_tracker::{JointState, JointTracker, JointUse};
pub use messages::{MessageEncoder, MessageRule, Messages, Packing};
pub use patch::{Levels, Patch};
pub use psn::{PSN_RATE, PsnEncoder, TrackerRule, Trackers};
pub use sacn_discovery::Discovery;
pub use sacn_source::SacnSource;
pub use selector::Selector;
pub use signal::{Curve, Reading, Selection};
pub use slot_rule::{FixtureRow, SlotContent, SlotRule};
pub use template::Template;
pub use vmc::{Avatar, AvatarRig, VmcStream};
