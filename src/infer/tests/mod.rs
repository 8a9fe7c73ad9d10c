mod applied;
