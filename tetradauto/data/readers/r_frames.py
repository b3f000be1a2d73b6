"""R data frames as pandas frames. The stock converters turn NA into False, a huge number or text."""

from typing import Any

import numpy as np
import pandas as pd

from tetradauto.data.labelled import LABELLED, REMARKS, partly_labelled
from tetradauto.embedded_r import RError, r_call, r_process
from tetradauto.errors import InputError
from tetradauto.files import FilePath

# Each column becomes its kind, its values as doubles, and its labels, so that NA only ever arrives as NaN.
_DESCRIBE = """function(frame) lapply(frame, function(x) {
  if (is.list(x) && !inherits(x, "POSIXlt") || NCOL(x) > 1 || is.complex(x) || is.raw(x)) return(list("other"))
  if (inherits(x, c("Date", "POSIXt"))) return(list("date"))
  if (inherits(x, "integer64")) x <- bit64::as.double.integer64(x)
  if (is.factor(x)) return(list(if (is.ordered(x)) "ordered" else "factor", as.double(x), enc2utf8(levels(x))))
  labels <- attr(x, "labels", exact = TRUE)
  range <- attr(x, "na_range")
  values <- as.vector(unclass(x))
  values[values %in% attr(x, "na_values")] <- NA
  if (!is.null(range)) values[which(values >= range[1] & values <= range[2])] <- NA
  if (length(labels) && all(is.na(values) | values %in% labels)) {
    labels <- sort(labels[!is.na(labels)])
    return(list("labelled", as.double(match(values, labels)), enc2utf8(make.unique(names(labels)))))
  }
  if (!is.character(values)) return(list("number", as.double(values), as.character(names(labels)), as.double(labels)))
  words <- unique(values[!is.na(values)])
  list("text", as.double(match(values, words)), enc2utf8(words))
})"""
_READ = """function(path) {
  objects <- if (endsWith(tolower(path), ".rds")) list(readRDS(path)) else mget(load(path, e <- new.env()), e)
  frames <- Filter(is.data.frame, objects)
  if (length(frames) != 1) stop("it must hold one data frame, and holds ", length(frames), " ", toString(names(frames)))
  frames[[1]]
}"""


def from_r(frame: Any) -> pd.DataFrame:
    names, rows = list(r_call("function(frame) enc2utf8(names(frame))", frame)), r_call("nrow", frame)[0]
    described = dict(enumerate(r_call(_DESCRIBE, frame)))
    columns = {j: _column(str(names[j]), rows, *list(parts)[:3]) for j, parts in described.items()}
    found = pd.DataFrame(columns).set_axis(names, axis=1)
    found.attrs[LABELLED] = [names[j] for j, parts in described.items() if parts[0][0] == "labelled"]
    found.attrs[REMARKS] = {
        names[j]: remark
        for j, (kind, *rest) in described.items()
        if kind[0] == "number"
        and (remark := partly_labelled(names[j], columns[j], dict(zip(rest[2], rest[1], strict=True))))
    }
    return found


def _column(name: str, rows: int, kind: Any, values: Any = None, labels: Any = ()) -> Any:
    if kind[0] == "other":
        raise InputError(f"The column '{name}' holds a list or a matrix. Turn it into plain columns, or drop it.")
    if kind[0] == "date":
        return np.full(rows, np.datetime64("NaT", "s"))
    numbers = np.array(values.memoryview())
    if kind[0] == "number":
        return np.where(np.isnan(numbers), np.nan, numbers)  # R's NA is a signalling NaN.
    codes = np.nan_to_num(numbers).astype(int) - 1
    words = [word if isinstance(word, str) else None for word in labels]
    cells = np.array([*words, None], object)[codes]
    return (
        cells if kind[0] == "text" else pd.Categorical(cells, [w for w in words if w is not None], kind[0] == "ordered")
    )


def read_r_file(path: FilePath) -> pd.DataFrame:
    with r_process() as process:
        return process.submit(_read, path).result()


def _read(path: FilePath) -> pd.DataFrame:
    try:
        return from_r(r_call(_READ, str(path)))
    except RError as error:
        raise InputError(f"Cannot read {path}: {str(error).strip()}. Save one data frame with saveRDS().") from None
