// HashFactory.h as the library sees it: with OpenCL's real handle types if it was built with them.
#ifndef KOHASH_HASHFACTORYHANDLES_HPP
#define KOHASH_HASHFACTORYHANDLES_HPP

#ifdef KOHASH_HASHFACTORY_OPENCL
#if defined(KOHASH_CLHASH_UTILITIES_H) && !defined(HAVE_OPENCL)
#error "Kohash: include Kohash_HashFactory.hpp before HashFactory.h"
#endif
#include <Kohash_OpenCL.hpp>
#ifndef HAVE_OPENCL
#define HAVE_OPENCL
#endif
#endif

#include "../../HashFactory.h"

#endif
