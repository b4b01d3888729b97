#pragma once

#include <CL/cl_layer.h>

// What the layers for OPENCL_LAYERS share. Each starts as a copy of the driver's table.
inline cl_icd_dispatch driver;
inline cl_icd_dispatch layer;

// Each layer defines this, to put its own functions into `layer`.
void InstallLayer();
