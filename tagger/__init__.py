"""Label texts and photos with emotions and tags, by the PMING distance over hit counts."""
