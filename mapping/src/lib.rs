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
mod selector;
mod signal;
mod template;
mod vmc;

pub use aim::{AimTrial, MovingHead};
pub use behaviour::{Behaviour, When, is_same_name};
pub use dmx::{Discovery, DmxEncoder, DmxProtocol, MAX_DMX_RATE, SacnSource};
pub use error::Error;
pub use extents::{MovingValue, RigExtents, Span};
pub use joint_tracker::{JointState, JointTracker, JointUse};
pub use messages::{MessageEncoder, MessageRule, Messages, Packing};
pub use patch::{FixtureRow, Levels, Patch, SlotContent, SlotRule};
pub use psn::{PSN_RATE, PsnEncoder, TrackerRule, Trackers};
pub use selector::Selector;
pub use signal::{Curve, Reading, Selection};
pub use template::Template;
pub use vmc::{Avatar, AvatarRig, VmcStream};
