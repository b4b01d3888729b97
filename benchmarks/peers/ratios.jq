# The table of scripts/measure/peers. $bandwidth, $float and $integer are clpeak's, in billions.
# $bare holds the repetitions of bare_loop.

def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;

# Each matching case's median over the processes.
def figures($pattern; figure):
  [.benchmarks[] | select(.median_ns and (.name | test($pattern)))]
  | if length == 0 then error("no measured case matches \($pattern)") else . end
  | group_by(.name) | map(map(figure) | median);

# Of the best configuration.
def time($pattern): figures($pattern; .median_ns) | min;
def rate($pattern; figure): figures($pattern; figure) | max;
def bytes($pattern): rate($pattern; .bytes_per_second);

def bare_loop($size; figure):
  [$bare[0].benchmarks[] | select(.run_type == "iteration" and (.name | test("/size:\($size)/"))) | figure] | median;

def ratio($title; $figure): "\($figure * 1000 | round / 1000)\t\($title)";

def against($title; $ours; $peer; $name): ratio("\($title), to \($name)"; time($peer) / time($ours));

def of_ceiling($title; $ours):
  ratio("\($title), to the buffer copy"; bytes($ours) / bytes("^peak/variant:copy")),
  ratio("\($title), to the streaming kernel"; bytes($ours) / bytes("^peak/variant:stream"));

def vecmat($variant; $rest): "^vecmat/variant:\($variant)/size:\($rest)";

"\(.context.device), driver \(.context.driver). Ratios of speed:",
of_ceiling("multiply"; "^multiply/variant:tuned"),
against("multiply"; "^multiply/variant:tuned"; "^multiply/variant:clblast"; "Had"),
of_ceiling("saxpy"; "^saxpy/variant:tuned"),
against("saxpy"; "^saxpy/variant:tuned"; "^saxpy/variant:clblast"; "Axpy"),
(vecmat("tuned"; "8192/batch:1/") as $large
 | of_ceiling("vecmat 8192"; $large),
   against("vecmat 8192"; $large; vecmat("clblast"; 8192); "Gemv"),
   against("vecmat 8192"; $large; vecmat("naive"; 8192); "naive"),
   against("vecmat 8192"; $large; vecmat("tuned"; "8192/batch:8/"); "a batch of 8")),
of_ceiling("vecmat 8192, batch 8"; vecmat("tuned"; "8192/batch:8/")),
of_ceiling("vecmat 1000"; vecmat("tuned"; 1000)),
against("vecmat 1000"; vecmat("tuned"; 1000); vecmat("clblast"; 1000); "Gemv"),
against("multiply_stream"; "_stream/variant:tuned"; "_stream/variant:naive"; "the classic case"),
ratio("multiply_stream, to its two uploads"; 2 * time("upload_pinned") / time("_stream/variant:tuned")),
ratio("slices, to one pinned upload"; bytes("^slices/") / bytes("upload_pinned")),
ratio("slices, to an upload and a download at once"; bytes("^slices/") / bytes("both_pinned")),
against("seed_search"; "^seed_search/variant:tuned"; "^seed_search/variant:naive"; "naive"),
ratio("seed_search, in seeds to 100 operations of the integer ceiling";
      100 * rate("^seed_search/variant:tuned"; .items_per_second) / rate("^peak/variant:integer"; .items_per_second)),
ratio("peak bandwidth, to clpeak"; bytes("^peak/variant:(copy|stream|sum)") / 1e9 / $bandwidth),
ratio("peak float, to clpeak"; rate("^peak/variant:float"; .flops_per_second) / 1e9 / $float),
ratio("peak integer, to clpeak"; rate("^peak/variant:integer"; .items_per_second) / 1e9 / $integer),
ratio("kernel_ns, to a bare loop"; bare_loop(67108864; .bare_kernel_ns / .kernel_ns)),
"The harness adds \(bare_loop(1; .period_ns - .bare_period_ns) | round) ns to a launch."
