#include <omp.h>
#include <stdio.h>
int main(void) {
  int on_host = 1, sent[2] = {0, 0};
#pragma omp target map(from: on_host) map(to: sent)
  { on_host = omp_is_initial_device(); sent[1] = 1; }
  /* A device says so, or has a memory of its own. */
  puts(!on_host || sent[1] == 0 ? "the probe passed" : "the probe ran on the host");
  return 0;
}
