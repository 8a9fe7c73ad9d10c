pub mod bundled;
pub mod google;
pub mod lint;
