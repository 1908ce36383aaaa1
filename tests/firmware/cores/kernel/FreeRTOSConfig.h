#define configNUMBER_OF_CORES 2
