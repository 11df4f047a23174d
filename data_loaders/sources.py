"""Where downloads come from. The command line reads this without loading an HTTP client."""

STRING = "https://stringdb-downloads.org"
BIOGRID = "https://downloads.thebiogrid.org"
GITHUB = "https://raw.githubusercontent.com"

STRING_RELEASE = "12.0"
# The first is the default: physical links, with the columns that tell transferred evidence apart.
STRING_KINDS = (
    "physical.links.full",
    "physical.links.detailed",
    "physical.links",
    "links.full",
    "links.detailed",
    "links",
)
BENCHMARK_SETS = "isobase", "mentha", "napabench", "topology", "yeast-noise"
