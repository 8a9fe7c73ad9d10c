pub mod applied;
