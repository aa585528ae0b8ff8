#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define CELLS 47916000L

struct record {
  int value[3];
};

static long count_bad(const struct record *records) {
  long bad = 0;
  for (long cell = 0; cell < CELLS; cell++) {
    const int *value = records[cell].value;
    bad += value[0] != cell || value[1] != cell + 1 || value[2] != cell + 2;
  }
  return bad;
}

int main(void) {
  struct record *records = malloc(CELLS * sizeof *records);
  if (!records) return 2;
  int on_host = 1, failed = 0;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();
  printf("cells %ld\n", CELLS);

  for (int trial = 1; trial <= 2; trial++) {
#pragma omp target teams distribute parallel for map(from: records[0:CELLS])
    for (long cell = 0; cell < CELLS; cell++) {
      struct record local, *block = &local;
      for (int k = 0; k < 3; k++) block->value[k] = (int)cell + k;
      records[cell] = *block;
    }
    const long bad = count_bad(records);
    printf("trial %d: bad %ld\n", trial, bad);
    failed |= bad != 0;
  }
  printf("RESULT ran_on_host=%d check=%s\n", on_host, failed ? "fail" : "pass");
  free(records);
  return 0;
}
