// Prints what looks like a worker's reply.
kernel void chatter(int lines) {
  for (int i = 0; i < lines; ++i) printf("{\"error_message\": \"chatter\"}\n");
}
