"""What a server keeps on disk, so that its games survive a restart."""
