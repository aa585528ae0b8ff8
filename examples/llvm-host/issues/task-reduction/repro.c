#include <omp.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma omp target map(from: on_host)
  on_host = omp_is_initial_device();

  int sum = 0;
#pragma omp target map(tofrom: sum)
#pragma omp taskgroup task_reduction(+: sum)
  for (int k = 1; k <= 10; k++) {
#pragma omp task in_reduction(+: sum)
    sum += k;
  }
  bad = sum != 55;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
