#include <openacc.h>
#include <stdio.h>

int main(void) {
  int on_host = 1, bad = 0;
#pragma acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host);

  int storage[4] = {1, 2, 3, 4}, *weights = storage, total = 0;
#pragma acc parallel num_gangs(1) copyin(weights[0:4]) copy(total)
  for (int k = 0; k < 4; k++) total += weights[k];
  bad = total != 10;

  printf("bad= %d\n", bad);
  printf("RESULT ran_on_host=%d check=%s\n", on_host, bad ? "fail" : "pass");
  return 0;
}
