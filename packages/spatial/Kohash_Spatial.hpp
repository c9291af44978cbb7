// Mesh algorithms on Kohash's tables. See docs/spatial.md.
#ifndef KOHASH_SPATIAL_HPP
#define KOHASH_SPATIAL_HPP

#include "Kohash_AmrGrid.hpp"
#include "Kohash_CellTable.hpp"
#include "Kohash_CheckMesh.hpp"
#include "Kohash_Faces.hpp"
#include "Kohash_Neighbours.hpp"
#include "Kohash_Remap.hpp"

#endif
