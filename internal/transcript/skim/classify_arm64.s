#include "go_asm.h"
#include "textflag.h"

// SPREAD fills a vector with one byte.
#define SPREAD(value, vector) \
	MOVD $value, R3 \
	VDUP R3, vector

// FIND marks in V4 to V7 the bytes of the block, V0 to V3, that pass a comparison.
#define FIND(compare, vector) \
	compare vector, V0.B16, V4.B16 \
	compare vector, V1.B16, V5.B16 \
	compare vector, V2.B16, V6.B16 \
	compare vector, V3.B16, V7.B16

// ALSO adds to those marks the bytes that equal a vector's.
#define ALSO(vector) \
	VCMEQ vector, V0.B16, V8.B16  \
	VCMEQ vector, V1.B16, V9.B16  \
	VCMEQ vector, V2.B16, V10.B16 \
	VCMEQ vector, V3.B16, V11.B16 \
	VORR  V8.B16, V4.B16, V4.B16  \
	VORR  V9.B16, V5.B16, V5.B16  \
	VORR  V10.B16, V6.B16, V6.B16 \
	VORR  V11.B16, V7.B16, V7.B16

// STORE packs the marks into a field of the classes at R1: each byte keeps the
// bit of its place, and three rounds of adding neighbours gather eight in one.
#define STORE(field) \
	VAND  V24.B16, V4.B16, V4.B16 \
	VAND  V24.B16, V5.B16, V5.B16 \
	VAND  V24.B16, V6.B16, V6.B16 \
	VAND  V24.B16, V7.B16, V7.B16 \
	VADDP V5.B16, V4.B16, V4.B16  \
	VADDP V7.B16, V6.B16, V6.B16  \
	VADDP V6.B16, V4.B16, V4.B16  \
	VADDP V4.B16, V4.B16, V4.B16  \
	FMOVD F4, field(R1)

// func classify(text *byte, out *classes, n int) (control bool)
TEXT ·classify(SB), NOSPLIT, $0-25
	MOVD text+0(FP), R0
	MOVD out+8(FP), R1
	MOVD n+16(FP), R2
	SPREAD(0x22, V16.B16) // quote
	SPREAD(0x5C, V17.B16) // backslash
	SPREAD(0x6E, V18.B16) // n
	SPREAD(0x72, V19.B16) // r
	SPREAD(0x74, V20.B16) // t
	SPREAD(0x80, V21.B16) // the top bit
	SPREAD(0x20, V22.B16) // the least byte so far, or a space
	SPREAD(0x8040201008040201, V24.D2)

block:
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	FIND(VCMEQ, V16.B16)
	STORE(classes_quotes)
	FIND(VCMEQ, V17.B16)
	STORE(classes_backslashes)
	FIND(VCMEQ, V18.B16)
	ALSO(V19.B16)
	ALSO(V20.B16)
	STORE(classes_letters)
	FIND(VCMTST, V21.B16)
	STORE(classes_high)
	VUMIN  V1.B16, V0.B16, V0.B16
	VUMIN  V3.B16, V2.B16, V2.B16
	VUMIN  V2.B16, V0.B16, V0.B16
	VUMIN  V0.B16, V22.B16, V22.B16
	ADD    $classes__size, R1
	SUBS   $1, R2
	BNE    block

	VMOV V22.D[0], R4
	VMOV V22.D[1], R5
	AND  R5, R4
	MOVD $0x2020202020202020, R5
	CMP  R5, R4
	CSET NE, R4
	MOVB R4, control+24(FP)
	RET
