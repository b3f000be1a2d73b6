managed_python <- function() {
  folder <- file.path(tools::R_user_dir("tetradauto"), paste0("python-", utils::packageVersion("tetradauto")))
  file.path(folder, if (.Platform$OS.type == "windows") "Scripts/python.exe" else "bin/python")
}

chosen_python <- function() {
  if (reticulate::py_available()) reticulate::py_exe() else Sys.getenv("RETICULATE_PYTHON", managed_python())
}

# reticulate loads Python as a shared library, which some builds leave out.
can_embed <- function(python) {
  code <- paste(
    "import glob, sys, sysconfig; get = sysconfig.get_config_var",
    "pattern = '/libpython' + get('py_version_short') + ('*.dylib' if sys.platform == 'darwin' else '*.so*')",
    "sys.exit(sys.platform != 'win32' and not any(glob.glob(get(key) + pattern) for key in ('LIBDIR', 'LIBPL')))",
    sep = "; "
  )
  system2(python, c("-c", shQuote(code))) == 0
}

#' Set up Python, once
#'
#' Makes a private Python environment and installs into it the core that this package carries, with Java and Tetrad.
#' It takes about 1 GB. If `RETICULATE_PYTHON` is set, that Python is used instead of the private one.
#'
#' @param neural Whether to add gCastle and KCRL. They need torch, which takes about 5 GB more on Linux.
#' @param python A Python of version 3.14 or later, with its shared library. By default it is the newest found.
#' @return The private Python's path, invisibly.
#' @examples
#' \dontrun{
#' install_tetradauto()
#' }
#' @export
install_tetradauto <- function(neural = FALSE, python = NULL) {
  python <- Find(can_embed, c(python, if (is.null(python)) reticulate::virtualenv_starter(">=3.14", all = TRUE)$path))
  if (is.null(python)) {
    fail(paste(
      "No Python 3.14 or later with a shared library (libpython) was found, and R needs one.",
      "Get one with reticulate::install_python(\"3.14:latest\"), then try again."
    ), "setup")
  }
  run <- function(program, ...) {
    if (system2(program, shQuote(c(...))) != 0) fail("The installation failed; its output above says why.", "setup")
  }
  previous <- Sys.getenv("RPY2_CFFI_MODE")
  on.exit(if (nzchar(previous)) Sys.setenv(RPY2_CFFI_MODE = previous) else Sys.unsetenv("RPY2_CFFI_MODE"))
  Sys.setenv(RPY2_CFFI_MODE = "ABI") # rpy2 then needs no compiler.
  # The build writes jars beside the source, and the library may be read-only.
  source <- tempfile()
  dir.create(source)
  on.exit(unlink(source, recursive = TRUE), add = TRUE)
  file.copy(system.file("python", package = "tetradauto"), source, recursive = TRUE, copy.mode = FALSE)
  run(python, "-m", "venv", "--clear", dirname(dirname(managed_python())))
  run(managed_python(), "-m", "pip", "install", "--quiet", "uv")
  package <- paste0(file.path(source, "python"), if (neural) "[r,neural]" else "[r]")
  run(managed_python(), "-m", "uv", "pip", "install", "--quiet", "--compile-bytecode", package)
  run(managed_python(), "-m", "tetradauto", "doctor")
  invisible(managed_python())
}

#' Check the set-up
#'
#' Tries each part, and says how to fix what does not work.
#'
#' @param progress Whether to show progress.
#' @return A data frame with each part's status: `"ok"`, `"absent"` for an optional part, or `"broken"`.
#' @examples
#' tetradauto_doctor()
#' @export
tetradauto_doctor <- function(progress = interactive()) {
  tryCatch(
    call_core("doctor", progress = progress),
    tetradauto_error = function(error) {
      fix <- if (nzchar(Sys.getenv("RETICULATE_PYTHON"))) {
        "RETICULATE_PYTHON names this Python. Unset it, restart R and run install_tetradauto()."
      } else if (reticulate::py_available()) {
        "Restart R, run install_tetradauto(), and use tetradauto before any other package that starts Python."
      }
      cause <- sub(" Run tetradauto_doctor().", "", conditionMessage(error), fixed = TRUE)
      data.frame(part = "Python", status = "broken", detail = paste(c(cause, fix), collapse = " "))
    }
  )
}

#' Whether Python is set up
#'
#' @return `TRUE` or `FALSE`.
#' @examples
#' tetradauto_ready()
#' @export
tetradauto_ready <- function() {
  tryCatch(!is.null(core()), tetradauto_error = function(error) FALSE)
}
