mod applied;
mod generated;
