\name{discover}
\alias{discover}
\alias{fit}
\title{Find the causal graph}
\description{
\code{discover} chooses an algorithm and its settings, obeys the knowledge, and gives each edge a probability.
Interrupting it returns the best result so far.

\code{fit} runs one algorithm. The columns keep their order and scale, as in Tetrad.

State what you know with \code{\link{knowledge}}. Codes for a blank can be given by name, as \code{list(age = 99)}.
The seed is drawn from R's generator unless given, so \code{\link{set.seed}} works.
}
% Written by docs/write_options.py
\usage{
discover(data, knowledge = NULL, out = NULL, budget = NULL, trials = NULL, seed = NULL,
  workers = NULL, algorithms = NULL, loss = NULL, preset = NULL, categorical = NULL,
  continuous = NULL, exclude = NULL, na = NULL, trial_limit = NULL, also = NULL,
  bootstrap = 0, latent = FALSE, lags = 0, subject = NULL, refine = TRUE, device = "cpu",
  cluster = NULL, resume = FALSE, overwrite = FALSE, progress = interactive(),
  sheet = NULL, verbose = FALSE, ...)
fit(data, algorithm, ..., set = list(), knowledge = NULL, out = NULL, seed = NULL,
  categorical = NULL, continuous = NULL, exclude = NULL, na = NULL, trial_limit = NULL,
  bootstrap = 0, ensemble = "highest", resample_size = 100, with_replacement = TRUE,
  add_original = FALSE, workers = NULL, lags = 0, subject = NULL, device = "cpu",
  cluster = NULL, overwrite = FALSE, progress = interactive(), sheet = NULL,
  verbose = FALSE)
}
\arguments{
\item{data}{A data frame, or the path of a table. Factors are categories, and ordered factors are ratings.}
\item{algorithm}{Its name; see \code{\link{list_algorithms}}.}
\item{budget}{Seconds, or text such as "5m". The default is 60 s, or no limit if trials is given. A run ends within this plus 5 s, and sooner once the best graph stops changing. A first run may add its compiling.}
\item{trials}{How many configurations to try. With it and no budget, a seed repeats with any number of workers.}
\item{algorithms}{Those to choose from. The default is all that suit the data and the budget. "default,tabu" adds one to them, and "boss score=bdeu" fixes a setting.}
\item{also}{Configurations of your own to try first and rank, such as "boss penaltyDiscount=2".}
\item{loss}{What to choose by. The default is the evidence. One of: evidence, stars, oct, mag-bic.}
\item{preset}{A method of the AutoCD paper. One of: autocd, autocd+, autocd-pc, autocd-pc+, stars, oct.}
\item{latent}{Allow hidden common causes, and give a PAG. It tunes over the FCI family, by mag-bic or, with unordered categories, by oct.}
\item{refine}{Search on from the best trials. Without it, or without order among the algorithms, the graph is the winner's own.}
\item{resume}{Go on with the run in out, finished or not. The budget is then further time, and trials the total.}
\item{categorical}{Columns that hold categories.}
\item{continuous}{Columns that hold quantities.}
\item{exclude}{Columns to leave out.}
\item{na}{Codes for a blank: 99 for every column, or "age=99" for one. In Python and R, also by name.}
\item{sheet}{The sheet of a workbook that holds the table.}
\item{lags}{How many rows back a time series looks. X:1 is X one row back, and only edges into the present are sought.}
\item{subject}{The column that separates several time series or, for IMaGES, several data sets.}
\item{knowledge}{What is known beforehand: a Tetrad knowledge file, a CSV of from,to,probability, an object that states it, or several of those.}
\item{out}{A folder to write the run to. The command line makes a new one, named after the table.}
\item{overwrite}{Replace an earlier run in that folder. No option replaces an input, or a file that no run wrote.}
\item{seed}{Fixes every random choice. The default is 0, or that of the run which is resumed. R draws one from its own generator.}
\item{workers}{Processes to use. The default is one for each core, up to 8, and fewer where the memory is short.}
\item{trial_limit}{The time after which one fit is killed. For discover, the default is a quarter of the budget, or 60 s without one. For fit there is none.}
\item{bootstrap}{How many resamples to refit on, counting each edge. For discover, they come after the budget.}
\item{device}{Where the torch learners run. One of: cpu, cuda.}
\item{cluster}{The address of a Dask scheduler to run the fits on. In Python, also a Client.}
\item{verbose}{Log each stage and trial on standard error, with the traceback of a failure and all that workers print.}
\item{progress}{Show progress on standard error.}
\item{set}{The algorithm's settings, such as penaltyDiscount=2.}
\item{ensemble}{A bootstrap's graph keeps each pair's commonest edge always (preserved), if it beats no edge (highest), or if most resamples have it (majority). One of: preserved, highest, majority.}
\item{resample_size}{The percentage of the rows in each resample.}
\item{with_replacement}{Whether a resample may repeat a row.}
\item{add_original}{Count the table itself as a further resample.}
\item{...}{Further options and, for \code{fit}, the algorithm's settings.

\code{keep_repeats}: Count every row. Otherwise discover counts copies once, where there are far more than chance would give.}
}

% End of the options
\value{
A \code{tetradauto_result}: a plain list with the data frames \code{edges}, \code{probabilities} (also of pairs
outside the graph), \code{trials}, \code{columns} and
\code{bootstrap}, and the \code{nodes}, \code{winner}, \code{notes}, \code{seed} and \code{chains_agree}. Each edge has its
\code{presence}, \code{direction}, \code{sign} and \code{strength}, and \code{\link{likeliest_dag}} directs the lines. It has
\code{print}, \code{summary}, \code{plot} and \code{as.data.frame} methods.
}
\examples{
if (tetradauto_ready()) {
  print(discover(trees, knowledge = knowledge(tiers = list(c("Girth", "Height"), "Volume")), trials = 2))
  print(fit(swiss, "boss", penaltyDiscount = 1))
}
}
