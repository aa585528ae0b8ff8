#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();

  int evens[64], step = 0;
#pragma omp target parallel for linear(step: 2) map(from: evens) map(tofrom: step)
  for (int k = 0; k < 64; k++) {
    evens[k] = step;
    step += 2;
  }
  for (int k = 0; k < 64; k++) bad += evens[k] != 2 * k;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
