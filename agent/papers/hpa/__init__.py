"""HPA*: a router that searches between the entrances of clusters, on several levels."""
