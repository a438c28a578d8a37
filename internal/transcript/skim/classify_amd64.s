#include "go_asm.h"
#include "textflag.h"

// SPREAD fills a vector with one byte.
#define SPREAD(value, x, y) \
	MOVL         $value, AX \
	VMOVD        AX, x      \
	VPBROADCASTB x, y

// FIND marks in Y2 and Y3 the bytes of the block, Y0 and Y1, that equal a vector's.
#define FIND(vector) \
	VPCMPEQB vector, Y0, Y2 \
	VPCMPEQB vector, Y1, Y3

// ALSO adds another vector's to those marks.
#define ALSO(vector) \
	VPCMPEQB vector, Y0, Y4 \
	VPCMPEQB vector, Y1, Y5 \
	VPOR     Y4, Y2, Y2     \
	VPOR     Y5, Y3, Y3

// STORE packs the top bits of two vectors into a field of the classes at DI.
#define STORE(first, second, field) \
	VPMOVMSKB first, AX  \
	VPMOVMSKB second, DX \
	SHLQ      $32, DX    \
	ORQ       DX, AX     \
	MOVQ      AX, field(DI)

// func classify(text *byte, out *classes, n int) (control bool)
TEXT ·classify(SB), NOSPLIT, $0-25
	MOVQ text+0(FP), SI
	MOVQ out+8(FP), DI
	MOVQ n+16(FP), CX
	SPREAD(0x22, X8, Y8)   // quote
	SPREAD(0x5C, X9, Y9)   // backslash
	SPREAD(0x6E, X10, Y10) // n
	SPREAD(0x72, X11, Y11) // r
	SPREAD(0x74, X12, Y12) // t
	SPREAD(0x20, X13, Y13) // space
	VMOVDQA Y13, Y7        // the least byte so far, or a space

block:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	FIND(Y8)
	STORE(Y2, Y3, classes_quotes)
	FIND(Y9)
	STORE(Y2, Y3, classes_backslashes)
	FIND(Y10)
	ALSO(Y11)
	ALSO(Y12)
	STORE(Y2, Y3, classes_letters)
	STORE(Y0, Y1, classes_high)
	VPMINUB Y0, Y1, Y0
	VPMINUB Y0, Y7, Y7
	ADDQ    $64, SI
	ADDQ    $classes__size, DI
	DECQ    CX
	JNZ     block

	VPCMPEQB  Y13, Y7, Y7
	VPMOVMSKB Y7, AX
	CMPL      AX, $-1
	SETNE     control+24(FP)
	VZEROUPPER
	RET
