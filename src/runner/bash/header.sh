#!/usr/bin/env bash
# Builds and runs programs from a catalog of compiler issues, and says whether each issue shows.
# It needs bash and perl, uses no network, and writes only in a temporary folder, in an issue's own
# build_dir and in the files that you name. Try --help.
#
# In order: the programs and the recipes, as data; the runner; and its Perl helpers. Text in single
# quotes is data, and of that only the recipes are run: setup, compiler, flags, steps and run.
# The load_* functions set the data's variables. These arrays hold pairs: files (name, text),
# sources (kind, name), steps (kind, arguments) and *vars (name, value). A kind is such as omp.c.
# shellcheck disable=SC1003,SC1112,SC2016,SC2034,SC2088,SC2089,SC2090,SC2317
