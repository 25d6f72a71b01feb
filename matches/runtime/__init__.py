"""What keeps matches going: enforcing their clocks, and taking the turns that workers play."""
