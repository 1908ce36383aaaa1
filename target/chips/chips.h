/* Finds the chip and its timer. scripts/chips.py writes this from chips.txt, for preset.h alone. */
/* clang-format off */

#if defined(BAREPROF_TIMER_SYSTICK) || defined(BAREPROF_TIMER_STM32) || \
    defined(BAREPROF_TIMER_NRF) || defined(BAREPROF_TIMER_CMSDK) || defined(BAREPROF_TIMER_SSE) \
    || defined(BAREPROF_TIMER_A9_PRIVATE) || defined(BAREPROF_TIMER_ARM_GENERIC) || \
    defined(BAREPROF_TIMER_CLINT) || defined(BAREPROF_TIMER_CUSTOM)
#define BAREPROF_DRIVER_NAMED 1
#endif
#if defined(BAREPROF_TIMER_ALARM0) || defined(BAREPROF_TIMER_ALARM1) || \
    defined(BAREPROF_TIMER_ALARM2) || defined(BAREPROF_TIMER_ALARM3) || \
    defined(BAREPROF_TIMER_GPT1) || defined(BAREPROF_TIMER_GPT2) || \
    defined(BAREPROF_TIMER_MTIME) || defined(BAREPROF_TIMER_OSTIMER0) || \
    defined(BAREPROF_TIMER_TC0) || defined(BAREPROF_TIMER_TC1) || defined(BAREPROF_TIMER_TC2) || \
    defined(BAREPROF_TIMER_TC4) || defined(BAREPROF_TIMER_TC6) || defined(BAREPROF_TIMER_TIM10) \
    || defined(BAREPROF_TIMER_TIM11) || defined(BAREPROF_TIMER_TIM12) || \
    defined(BAREPROF_TIMER_TIM13) || defined(BAREPROF_TIMER_TIM14) || \
    defined(BAREPROF_TIMER_TIM15) || defined(BAREPROF_TIMER_TIM16) || \
    defined(BAREPROF_TIMER_TIM17) || defined(BAREPROF_TIMER_TIM2) || \
    defined(BAREPROF_TIMER_TIM21) || defined(BAREPROF_TIMER_TIM22) || \
    defined(BAREPROF_TIMER_TIM3) || defined(BAREPROF_TIMER_TIM4) || defined(BAREPROF_TIMER_TIM5) \
    || defined(BAREPROF_TIMER_TIM9) || defined(BAREPROF_TIMER_TIMER0) || \
    defined(BAREPROF_TIMER_TIMER1) || defined(BAREPROF_TIMER_TIMER2) || \
    defined(BAREPROF_TIMER_TIMER20) || defined(BAREPROF_TIMER_TIMER21) || \
    defined(BAREPROF_TIMER_TIMER22) || defined(BAREPROF_TIMER_TIMER23) || \
    defined(BAREPROF_TIMER_TIMER24) || defined(BAREPROF_TIMER_TIMER3) || \
    defined(BAREPROF_TIMER_TIMER4)
#define BAREPROF_TIMER_NAMED 1
#endif

#if defined(BAREPROF_CHIP_STM32C0) || defined(BAREPROF_CHIP_STM32C5) || \
    defined(BAREPROF_CHIP_STM32F07) || defined(BAREPROF_CHIP_STM32F0) || \
    defined(BAREPROF_CHIP_STM32F103XC) || defined(BAREPROF_CHIP_STM32F103X8) || \
    defined(BAREPROF_CHIP_STM32F1) || defined(BAREPROF_CHIP_STM32F2) || \
    defined(BAREPROF_CHIP_STM32F401) || defined(BAREPROF_CHIP_STM32F4) || \
    defined(BAREPROF_CHIP_STM32F7) || defined(BAREPROF_CHIP_STM32F37) || \
    defined(BAREPROF_CHIP_STM32F3) || defined(BAREPROF_CHIP_STM32G0B) || \
    defined(BAREPROF_CHIP_STM32G07) || defined(BAREPROF_CHIP_STM32G0) || \
    defined(BAREPROF_CHIP_STM32G47) || defined(BAREPROF_CHIP_STM32G4) || \
    defined(BAREPROF_CHIP_STM32H503) || defined(BAREPROF_CHIP_STM32H5) || \
    defined(BAREPROF_CHIP_STM32H7A) || defined(BAREPROF_CHIP_STM32H7R) || \
    defined(BAREPROF_CHIP_STM32H74) || defined(BAREPROF_CHIP_STM32L07) || \
    defined(BAREPROF_CHIP_STM32L03) || defined(BAREPROF_CHIP_STM32L0) || \
    defined(BAREPROF_CHIP_STM32L15) || defined(BAREPROF_CHIP_STM32L1) || \
    defined(BAREPROF_CHIP_STM32L47) || defined(BAREPROF_CHIP_STM32L4) || \
    defined(BAREPROF_CHIP_STM32L5) || defined(BAREPROF_CHIP_STM32N6) || \
    defined(BAREPROF_CHIP_STM32U0) || defined(BAREPROF_CHIP_STM32U3) || \
    defined(BAREPROF_CHIP_STM32U5) || defined(BAREPROF_CHIP_STM32WB05) || \
    defined(BAREPROF_CHIP_STM32WBA) || defined(BAREPROF_CHIP_STM32WB1) || \
    defined(BAREPROF_CHIP_STM32WB5) || defined(BAREPROF_CHIP_STM32WL) || \
    defined(BAREPROF_CHIP_NRF51) || defined(BAREPROF_CHIP_NRF52810) || \
    defined(BAREPROF_CHIP_NRF52820) || defined(BAREPROF_CHIP_NRF52840) || \
    defined(BAREPROF_CHIP_NRF52832) || defined(BAREPROF_CHIP_NRF5340_NETWORK) || \
    defined(BAREPROF_CHIP_NRF5340) || defined(BAREPROF_CHIP_NRF91) || \
    defined(BAREPROF_CHIP_NRF54L) || defined(BAREPROF_CHIP_RP2040) || \
    defined(BAREPROF_CHIP_RP2350_RISCV) || defined(BAREPROF_CHIP_RP2350) || \
    defined(BAREPROF_CHIP_SAM3N) || defined(BAREPROF_CHIP_SAM3S) || defined(BAREPROF_CHIP_SAM4S) \
    || defined(BAREPROF_CHIP_SAM3U) || defined(BAREPROF_CHIP_SAME70) || \
    defined(BAREPROF_CHIP_SAMD21X18) || defined(BAREPROF_CHIP_SAMD21X16) || \
    defined(BAREPROF_CHIP_SAMD21) || defined(BAREPROF_CHIP_SAMR21) || \
    defined(BAREPROF_CHIP_IMXRT1011) || defined(BAREPROF_CHIP_IMXRT1015) || \
    defined(BAREPROF_CHIP_IMXRT1050) || defined(BAREPROF_CHIP_IMXRT500) || \
    defined(BAREPROF_CHIP_EFR32XG21) || defined(BAREPROF_CHIP_EFR32XG22) || \
    defined(BAREPROF_CHIP_EFR32XG23) || defined(BAREPROF_CHIP_EFR32XG24) || \
    defined(BAREPROF_CHIP_EFR32XG26) || defined(BAREPROF_CHIP_EFR32XG28) || \
    defined(BAREPROF_CHIP_EFR32XG27) || defined(BAREPROF_CHIP_EFR32XG29)
#elif defined(BAREPROF_DRIVER_NAMED) || defined(BAREPROF_OWN_TIMER)
#elif defined(STM32C011xx) || defined(STM32C031xx) || defined(STM32C051xx) || \
    defined(STM32C071xx) || defined(STM32C091xx) || defined(STM32C092xx)
#define BAREPROF_CHIP_STM32C0 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32C531xx) || defined(STM32C532xx) || defined(STM32C542xx) || \
    defined(STM32C551xx) || defined(STM32C552xx) || defined(STM32C562xx) || defined(STM32C591xx) \
    || defined(STM32C593xx) || defined(STM32C5A3xx)
#define BAREPROF_CHIP_STM32C5 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F071xB) || defined(STM32F072xB) || defined(STM32F078xx) || \
    defined(STM32F091xC) || defined(STM32F098xx)
#define BAREPROF_CHIP_STM32F07 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F030x6) || defined(STM32F031x6) || defined(STM32F042x6) || \
    defined(STM32F070x6) || defined(STM32F030x8) || defined(STM32F051x8) || defined(STM32F070xB) \
    || defined(STM32F030xC) || defined(STM32F038xx) || defined(STM32F048xx) || \
    defined(STM32F058xx)
#define BAREPROF_CHIP_STM32F0 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F103xE) || defined(STM32F103xG) || defined(STM32F105xC) || \
    defined(STM32F107xC)
#define BAREPROF_CHIP_STM32F103XC 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F103xB)
#define BAREPROF_CHIP_STM32F103X8 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F101x6) || defined(STM32F102x6) || defined(STM32F103x6) || \
    defined(STM32F100xB) || defined(STM32F101xB) || defined(STM32F102xB) || defined(STM32F100xE) \
    || defined(STM32F101xE) || defined(STM32F101xG)
#define BAREPROF_CHIP_STM32F1 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F205xx) || defined(STM32F207xx) || defined(STM32F215xx) || \
    defined(STM32F217xx)
#define BAREPROF_CHIP_STM32F2 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F401xC) || defined(STM32F401xE) || defined(STM32F410Cx) || \
    defined(STM32F410Rx) || defined(STM32F410Tx)
#define BAREPROF_CHIP_STM32F401 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F405xx) || defined(STM32F407xx) || defined(STM32F413xx) || \
    defined(STM32F415xx) || defined(STM32F417xx) || defined(STM32F423xx) || defined(STM32F427xx) \
    || defined(STM32F429xx) || defined(STM32F437xx) || defined(STM32F439xx) || \
    defined(STM32F446xx) || defined(STM32F469xx) || defined(STM32F479xx) || defined(STM32F411xE) \
    || defined(STM32F412Cx) || defined(STM32F412Rx) || defined(STM32F412Vx) || \
    defined(STM32F412Zx)
#define BAREPROF_CHIP_STM32F4 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F722xx) || defined(STM32F723xx) || defined(STM32F730xx) || \
    defined(STM32F732xx) || defined(STM32F733xx) || defined(STM32F745xx) || defined(STM32F746xx) \
    || defined(STM32F750xx) || defined(STM32F756xx) || defined(STM32F765xx) || \
    defined(STM32F767xx) || defined(STM32F769xx) || defined(STM32F777xx) || defined(STM32F779xx)
#define BAREPROF_CHIP_STM32F7 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F373xC) || defined(STM32F378xx)
#define BAREPROF_CHIP_STM32F37 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32F301x8) || defined(STM32F302x8) || defined(STM32F303x8) || \
    defined(STM32F334x8) || defined(STM32F302xC) || defined(STM32F302xE) || defined(STM32F303xC) \
    || defined(STM32F303xE) || defined(STM32F318xx) || defined(STM32F328xx) || \
    defined(STM32F358xx) || defined(STM32F398xx)
#define BAREPROF_CHIP_STM32F3 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32G0B0xx) || defined(STM32G0B1xx) || defined(STM32G0C1xx)
#define BAREPROF_CHIP_STM32G0B 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32G070xx) || defined(STM32G071xx) || defined(STM32G081xx)
#define BAREPROF_CHIP_STM32G07 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32G030xx) || defined(STM32G031xx) || defined(STM32G041xx) || \
    defined(STM32G050xx) || defined(STM32G051xx) || defined(STM32G061xx)
#define BAREPROF_CHIP_STM32G0 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32G471xx) || defined(STM32G473xx) || defined(STM32G474xx) || \
    defined(STM32G483xx) || defined(STM32G484xx)
#define BAREPROF_CHIP_STM32G47 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32G414xx) || defined(STM32G431xx) || defined(STM32G441xx) || \
    defined(STM32G491xx) || defined(STM32G4A1xx) || defined(STM32G411xB) || defined(STM32G411xC) \
    || defined(STM32GBK1CB)
#define BAREPROF_CHIP_STM32G4 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32H503xx)
#define BAREPROF_CHIP_STM32H503 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32H523xx) || defined(STM32H533xx) || defined(STM32H562xx) || \
    defined(STM32H563xx) || defined(STM32H573xx) || defined(STM32H5E4xx) || defined(STM32H5E5xx) \
    || defined(STM32H5F4xx) || defined(STM32H5F5xx)
#define BAREPROF_CHIP_STM32H5 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32H7A3xx) || defined(STM32H7A3xxQ) || defined(STM32H7B0xx) || \
    defined(STM32H7B0xxQ) || defined(STM32H7B3xx) || defined(STM32H7B3xxQ)
#define BAREPROF_CHIP_STM32H7A 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32H7R3xx) || defined(STM32H7R7xx) || defined(STM32H7S3xx) || \
    defined(STM32H7S7xx)
#define BAREPROF_CHIP_STM32H7R 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32H723xx) || defined(STM32H725xx) || defined(STM32H730xx) || \
    defined(STM32H733xx) || defined(STM32H735xx) || defined(STM32H742xx) || defined(STM32H743xx) \
    || defined(STM32H745xx) || defined(STM32H747xx) || defined(STM32H750xx) || \
    defined(STM32H753xx) || defined(STM32H755xx) || defined(STM32H757xx) || \
    defined(STM32H730xxQ) || defined(STM32H745xG) || defined(STM32H747xG)
#define BAREPROF_CHIP_STM32H74 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L071xx) || defined(STM32L072xx) || defined(STM32L073xx) || \
    defined(STM32L081xx) || defined(STM32L082xx) || defined(STM32L083xx)
#define BAREPROF_CHIP_STM32L07 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L031xx) || defined(STM32L041xx) || defined(STM32L051xx) || \
    defined(STM32L052xx) || defined(STM32L053xx) || defined(STM32L062xx) || defined(STM32L063xx)
#define BAREPROF_CHIP_STM32L03 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L010x4) || defined(STM32L010x6) || defined(STM32L010x8) || \
    defined(STM32L010xB) || defined(STM32L011xx) || defined(STM32L021xx)
#define BAREPROF_CHIP_STM32L0 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L151xB) || defined(STM32L151xBA) || defined(STM32L152xB) || \
    defined(STM32L152xBA) || defined(STM32L151xC) || defined(STM32L151xCA) || \
    defined(STM32L151xD) || defined(STM32L151xDX) || defined(STM32L151xE) || \
    defined(STM32L152xC) || defined(STM32L152xCA) || defined(STM32L152xD) || \
    defined(STM32L152xDX) || defined(STM32L152xE) || defined(STM32L162xC) || \
    defined(STM32L162xCA) || defined(STM32L162xD) || defined(STM32L162xDX) || \
    defined(STM32L162xE)
#define BAREPROF_CHIP_STM32L15 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L100xB) || defined(STM32L100xBA) || defined(STM32L100xC)
#define BAREPROF_CHIP_STM32L1 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L471xx) || defined(STM32L475xx) || defined(STM32L476xx) || \
    defined(STM32L485xx) || defined(STM32L486xx) || defined(STM32L496xx) || defined(STM32L4A6xx) \
    || defined(STM32L4P5xx) || defined(STM32L4Q5xx) || defined(STM32L4R5xx) || \
    defined(STM32L4R7xx) || defined(STM32L4R9xx) || defined(STM32L4S5xx) || defined(STM32L4S7xx) \
    || defined(STM32L4S9xx)
#define BAREPROF_CHIP_STM32L47 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L412xx) || defined(STM32L422xx) || defined(STM32L431xx) || \
    defined(STM32L432xx) || defined(STM32L433xx) || defined(STM32L442xx) || defined(STM32L443xx) \
    || defined(STM32L451xx) || defined(STM32L452xx) || defined(STM32L462xx)
#define BAREPROF_CHIP_STM32L4 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32L552xx) || defined(STM32L562xx)
#define BAREPROF_CHIP_STM32L5 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32N645xx) || defined(STM32N647xx) || defined(STM32N655xx) || \
    defined(STM32N657xx)
#define BAREPROF_CHIP_STM32N6 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32U031xx) || defined(STM32U073xx) || defined(STM32U083xx)
#define BAREPROF_CHIP_STM32U0 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32U335xx) || defined(STM32U345xx) || defined(STM32U356xx) || \
    defined(STM32U366xx) || defined(STM32U375xx) || defined(STM32U385xx) || defined(STM32U396xx) \
    || defined(STM32U3A6xx) || defined(STM32U3B5xx) || defined(STM32U3C5xx)
#define BAREPROF_CHIP_STM32U3 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32U535xx) || defined(STM32U545xx) || defined(STM32U575xx) || \
    defined(STM32U585xx) || defined(STM32U595xx) || defined(STM32U599xx) || defined(STM32U5A5xx) \
    || defined(STM32U5A9xx) || defined(STM32U5F7xx) || defined(STM32U5F9xx) || \
    defined(STM32U5G7xx) || defined(STM32U5G9xx)
#define BAREPROF_CHIP_STM32U5 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32WB05) || defined(STM32WB09)
#define BAREPROF_CHIP_STM32WB05 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32WBA50xx) || defined(STM32WBA52xx) || defined(STM32WBA54xx) || \
    defined(STM32WBA55xx) || defined(STM32WBA62xx) || defined(STM32WBA63xx) || \
    defined(STM32WBA64xx) || defined(STM32WBA65xx) || defined(STM32WBA5Mxx) || \
    defined(STM32WBA6Mxx)
#define BAREPROF_CHIP_STM32WBA 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32WB10xx) || defined(STM32WB15xx) || defined(STM32WB1Mxx)
#define BAREPROF_CHIP_STM32WB1 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32WB30xx) || defined(STM32WB35xx) || defined(STM32WB50xx) || \
    defined(STM32WB55xx) || defined(STM32WB5Mxx)
#define BAREPROF_CHIP_STM32WB5 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(STM32WL54xx) || defined(STM32WL55xx) || defined(STM32WL5Mxx) || \
    defined(STM32WLE4xx) || defined(STM32WLE5xx)
#define BAREPROF_CHIP_STM32WL 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF51) || defined(NRF51422_XXAA) || defined(NRF51422_XXAB) || \
    defined(NRF51422_XXAC) || defined(NRF51822_XXAA) || defined(NRF51822_XXAB) || \
    defined(NRF51822_XXAC) || defined(NRF51801_XXAB) || defined(NRF51802_XXAA) || \
    defined(NRF51824_XXAA)
#define BAREPROF_CHIP_NRF51 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF52805_XXAA) || defined(NRF52810_XXAA) || defined(NRF52811_XXAA)
#define BAREPROF_CHIP_NRF52810 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF52820_XXAA)
#define BAREPROF_CHIP_NRF52820 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF52833_XXAA) || defined(NRF52840_XXAA)
#define BAREPROF_CHIP_NRF52840 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF52832_XXAA) || defined(NRF52832_XXAB)
#define BAREPROF_CHIP_NRF52832 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF5340_XXAA_NETWORK)
#define BAREPROF_CHIP_NRF5340_NETWORK 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF5340_XXAA_APPLICATION)
#define BAREPROF_CHIP_NRF5340 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF9120_XXAA) || defined(NRF9160_XXAA)
#define BAREPROF_CHIP_NRF91 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(NRF54L05_XXAA) || defined(NRF54L10_XXAA) || defined(NRF54L15_XXAA)
#define BAREPROF_CHIP_NRF54L 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(PICO_RP2040)
#define BAREPROF_CHIP_RP2040 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(PICO_RISCV)
#define BAREPROF_CHIP_RP2350_RISCV 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(PICO_RP2350)
#define BAREPROF_CHIP_RP2350 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAM3N00A__) || defined(__SAM3N00B__) || defined(__SAM3N0A__) || \
    defined(__SAM3N0B__) || defined(__SAM3N0C__) || defined(__SAM3N1A__) || defined(__SAM3N1B__) \
    || defined(__SAM3N1C__) || defined(__SAM3N2A__) || defined(__SAM3N2B__) || \
    defined(__SAM3N2C__) || defined(__SAM3N4A__) || defined(__SAM3N4B__) || defined(__SAM3N4C__)
#define BAREPROF_CHIP_SAM3N 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAM3S1A__) || defined(__SAM3S1B__) || defined(__SAM3S1C__) || \
    defined(__SAM3S2A__) || defined(__SAM3S2B__) || defined(__SAM3S2C__) || defined(__SAM3S4A__) \
    || defined(__SAM3S4B__) || defined(__SAM3S4C__) || defined(__SAM3S8B__) || \
    defined(__SAM3S8C__) || defined(__SAM3SD8B__) || defined(__SAM3SD8C__)
#define BAREPROF_CHIP_SAM3S 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAM4S2A__) || defined(__SAM4S2B__) || defined(__SAM4S2C__) || \
    defined(__SAM4S4A__) || defined(__SAM4S4B__) || defined(__SAM4S4C__) || defined(__SAM4S8B__) \
    || defined(__SAM4S8C__) || defined(__SAM4S16B__) || defined(__SAM4S16C__) || \
    defined(__SAM4SA16B__) || defined(__SAM4SA16C__) || defined(__SAM4SD16B__) || \
    defined(__SAM4SD16C__) || defined(__SAM4SD32B__) || defined(__SAM4SD32C__)
#define BAREPROF_CHIP_SAM4S 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAM3U1C__) || defined(__SAM3U1E__) || defined(__SAM3U2C__) || \
    defined(__SAM3U2E__) || defined(__SAM3U4C__) || defined(__SAM3U4E__)
#define BAREPROF_CHIP_SAM3U 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAME70J19__) || defined(__SAME70J19B__) || defined(__SAME70J20__) || \
    defined(__SAME70J20B__) || defined(__SAME70J21__) || defined(__SAME70J21B__) || \
    defined(__SAME70N19__) || defined(__SAME70N19B__) || defined(__SAME70N20__) || \
    defined(__SAME70N20B__) || defined(__SAME70N21__) || defined(__SAME70N21B__) || \
    defined(__SAME70Q19__) || defined(__SAME70Q19B__) || defined(__SAME70Q20__) || \
    defined(__SAME70Q20B__) || defined(__SAME70Q21__) || defined(__SAME70Q21B__) || \
    defined(__SAMS70J19__) || defined(__SAMS70J19B__) || defined(__SAMS70J20__) || \
    defined(__SAMS70J20B__) || defined(__SAMS70J21__) || defined(__SAMS70J21B__) || \
    defined(__SAMS70N19__) || defined(__SAMS70N19B__) || defined(__SAMS70N20__) || \
    defined(__SAMS70N20B__) || defined(__SAMS70N21__) || defined(__SAMS70N21B__) || \
    defined(__SAMS70Q19__) || defined(__SAMS70Q19B__) || defined(__SAMS70Q20__) || \
    defined(__SAMS70Q20B__) || defined(__SAMS70Q21__) || defined(__SAMS70Q21B__) || \
    defined(__SAMV71J19__) || defined(__SAMV71J19B__) || defined(__SAMV71J20__) || \
    defined(__SAMV71J20B__) || defined(__SAMV71J21__) || defined(__SAMV71J21B__) || \
    defined(__SAMV71N19__) || defined(__SAMV71N19B__) || defined(__SAMV71N20__) || \
    defined(__SAMV71N20B__) || defined(__SAMV71N21__) || defined(__SAMV71N21B__) || \
    defined(__SAMV71Q19__) || defined(__SAMV71Q19B__) || defined(__SAMV71Q20__) || \
    defined(__SAMV71Q20B__) || defined(__SAMV71Q21__) || defined(__SAMV71Q21B__) || \
    defined(__SAMV70J19__) || defined(__SAMV70J19B__) || defined(__SAMV70J20__) || \
    defined(__SAMV70J20B__) || defined(__SAMV70N19__) || defined(__SAMV70N19B__) || \
    defined(__SAMV70N20__) || defined(__SAMV70N20B__) || defined(__SAMV70Q19__) || \
    defined(__SAMV70Q19B__) || defined(__SAMV70Q20__) || defined(__SAMV70Q20B__)
#define BAREPROF_CHIP_SAME70 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAMD21E18A__) || defined(__SAMD21G18A__) || defined(__SAMD21J18A__) || \
    defined(__SAMD21G18AU__)
#define BAREPROF_CHIP_SAMD21X18 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAMD21E16A__) || defined(__SAMD21E16B__) || defined(__SAMD21E17A__) || \
    defined(__SAMD21G16A__) || defined(__SAMD21G16B__) || defined(__SAMD21G17A__) || \
    defined(__SAMD21J16A__) || defined(__SAMD21J16B__) || defined(__SAMD21J17A__) || \
    defined(__SAMD21G17AU__) || defined(__SAMD21E16L__) || defined(__SAMD21E17L__) || \
    defined(__SAMD21G16L__) || defined(__SAMD21G17L__)
#define BAREPROF_CHIP_SAMD21X16 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAMD21E15A__) || defined(__SAMD21E15B__) || defined(__SAMD21G15A__) || \
    defined(__SAMD21G15B__) || defined(__SAMD21J15A__) || defined(__SAMD21J15B__) || \
    defined(__SAMD21E15L__) || defined(__SAMD21G15L__)
#define BAREPROF_CHIP_SAMD21 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(__SAMR21E16A__) || defined(__SAMR21E17A__) || defined(__SAMR21E18A__) || \
    defined(__SAMR21G16A__) || defined(__SAMR21G17A__) || defined(__SAMR21G18A__) || \
    defined(__SAMR21E19A__)
#define BAREPROF_CHIP_SAMR21 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(CPU_MIMXRT1011CAE4A) || defined(CPU_MIMXRT1011DAE5A)
#define BAREPROF_CHIP_IMXRT1011 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(CPU_MIMXRT1015CAF4A) || defined(CPU_MIMXRT1015CAF4B) || \
    defined(CPU_MIMXRT1015DAF5A) || defined(CPU_MIMXRT1015DAF5B)
#define BAREPROF_CHIP_IMXRT1015 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(CPU_MIMXRT1021CAF4A) || defined(CPU_MIMXRT1021CAF4B) || \
    defined(CPU_MIMXRT1021CAG4A) || defined(CPU_MIMXRT1021CAG4B) || defined(CPU_MIMXRT1021DAF5A) \
    || defined(CPU_MIMXRT1021DAF5B) || defined(CPU_MIMXRT1021DAG5A) || \
    defined(CPU_MIMXRT1021DAG5B) || defined(CPU_MIMXRT1024CAG4A) || defined(CPU_MIMXRT1024CAG4B) \
    || defined(CPU_MIMXRT1024DAG5A) || defined(CPU_MIMXRT1024DAG5B) || \
    defined(CPU_MIMXRT1041DFP6B) || defined(CPU_MIMXRT1041DJM6B) || defined(CPU_MIMXRT1041XFP5B) \
    || defined(CPU_MIMXRT1041XJM5B) || defined(CPU_MIMXRT1042DFP6B) || \
    defined(CPU_MIMXRT1042DJM6B) || defined(CPU_MIMXRT1042XFP5B) || defined(CPU_MIMXRT1042XJM5B) \
    || defined(CPU_MIMXRT1043DFP6B) || defined(CPU_MIMXRT1043XFP5B) || \
    defined(CPU_MIMXRT1046DFQ6B) || defined(CPU_MIMXRT1046XFQ5B) || defined(CPU_MIMXRT1051CVJ5A) \
    || defined(CPU_MIMXRT1051CVJ5B) || defined(CPU_MIMXRT1051CVL5A) || \
    defined(CPU_MIMXRT1051CVL5B) || defined(CPU_MIMXRT1051DVJ6A) || defined(CPU_MIMXRT1051DVJ6B) \
    || defined(CPU_MIMXRT1051DVL6A) || defined(CPU_MIMXRT1051DVL6B) || \
    defined(CPU_MIMXRT1052CVJ5A) || defined(CPU_MIMXRT1052CVJ5B) || defined(CPU_MIMXRT1052CVL5A) \
    || defined(CPU_MIMXRT1052CVL5B) || defined(CPU_MIMXRT1052DVJ6A) || \
    defined(CPU_MIMXRT1052DVJ6B) || defined(CPU_MIMXRT1052DVL6A) || defined(CPU_MIMXRT1052DVL6B) \
    || defined(CPU_MIMXRT1061CVJ5A) || defined(CPU_MIMXRT1061CVJ5B) || \
    defined(CPU_MIMXRT1061CVL5A) || defined(CPU_MIMXRT1061CVL5B) || defined(CPU_MIMXRT1061DVJ6A) \
    || defined(CPU_MIMXRT1061DVJ6B) || defined(CPU_MIMXRT1061DVL6A) || \
    defined(CPU_MIMXRT1061DVL6B) || defined(CPU_MIMXRT1062CVJ5A) || defined(CPU_MIMXRT1062CVJ5B) \
    || defined(CPU_MIMXRT1062CVL5A) || defined(CPU_MIMXRT1062CVL5B) || \
    defined(CPU_MIMXRT1062DVJ6A) || defined(CPU_MIMXRT1062DVJ6B) || defined(CPU_MIMXRT1062DVL6A) \
    || defined(CPU_MIMXRT1062DVL6B) || defined(CPU_MIMXRT1064CVJ5A) || \
    defined(CPU_MIMXRT1064CVJ5B) || defined(CPU_MIMXRT1064CVL5A) || defined(CPU_MIMXRT1064CVL5B) \
    || defined(CPU_MIMXRT1064DVJ6A) || defined(CPU_MIMXRT1064DVJ6B) || \
    defined(CPU_MIMXRT1064DVL6A) || defined(CPU_MIMXRT1064DVL6B) || defined(CPU_MIMXRT1061XVN5B) \
    || defined(CPU_MIMXRT1062XVN5B) || defined(CPU_MIMXRT1062DVN6B)
#define BAREPROF_CHIP_IMXRT1050 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(CPU_MIMXRT533SFAWC) || defined(CPU_MIMXRT533SFFOC) || defined(CPU_MIMXRT555SFAWC) \
    || defined(CPU_MIMXRT555SFFOC) || defined(CPU_MIMXRT595SFAWC_cm33) || \
    defined(CPU_MIMXRT595SFFOC_cm33) || defined(CPU_MIMXRT633SFAWBR) || \
    defined(CPU_MIMXRT633SFFOB) || defined(CPU_MIMXRT633SFVKB) || \
    defined(CPU_MIMXRT685SFAWBR_cm33) || defined(CPU_MIMXRT685SFFOB_cm33) || \
    defined(CPU_MIMXRT685SFVKB_cm33) || defined(CPU_MIMXRT685SVFVKB_cm33)
#define BAREPROF_CHIP_IMXRT500 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(EFR32MG21A010F1024IM32) || defined(EFR32MG21A010F512IM32) || \
    defined(EFR32MG21A010F768IM32) || defined(EFR32MG21A020F1024IM32) || \
    defined(EFR32MG21A020F512IM32) || defined(EFR32MG21A020F768IM32) || \
    defined(EFR32MG21B010F1024IM32) || defined(EFR32MG21B010F512IM32) || \
    defined(EFR32MG21B010F768IM32) || defined(EFR32MG21B020F1024IM32) || \
    defined(EFR32MG21B020F512IM32) || defined(EFR32MG21B020F768IM32)
#define BAREPROF_CHIP_EFR32XG21 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(BGM220PC22HNA) || defined(BGM220PC22WGA) || defined(BGM220SC12WGA) || \
    defined(BGM220SC22HNA) || defined(BGM220SC22WGA) || defined(BGM220SC23HNA) || \
    defined(EFR32BG22C112F352GM32) || defined(EFR32BG22C112F352GM40) || \
    defined(EFR32BG22C222F352GM32) || defined(EFR32BG22C222F352GM40) || \
    defined(EFR32BG22C222F352GN32) || defined(EFR32BG22C224F512GM32) || \
    defined(EFR32BG22C224F512GM40) || defined(EFR32BG22C224F512GN32) || \
    defined(EFR32BG22C224F512IM32) || defined(EFR32BG22C224F512IM40) || \
    defined(EFR32BG22E224F512IM32) || defined(EFR32BG22E224F512IM40) || \
    defined(EFR32BG22L122F352GM32) || defined(EFR32MG22A224F512IM40) || \
    defined(EFR32MG22C224F512GN32) || defined(EFR32MG22C224F512IM32) || \
    defined(EFR32MG22C224F512IM40) || defined(EFR32MG22E224F512IM32) || \
    defined(EFR32MG22E224F512IM40)
#define BAREPROF_CHIP_EFR32XG22 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(EFM32PG23B200F128IM40) || defined(EFM32PG23B200F256IM40) || \
    defined(EFM32PG23B200F512IM40) || defined(EFM32PG23B200F64IM40) || \
    defined(EFM32PG23B210F128IM48) || defined(EFM32PG23B210F256IM48) || \
    defined(EFM32PG23B210F512IM48) || defined(EFM32PG23B210F64IM48) || \
    defined(EFM32PG23B310F128IM48) || defined(EFM32PG23B310F256IM48) || \
    defined(EFM32PG23B310F512IM48) || defined(EFM32PG23B310F64IM48) || \
    defined(EFR32FG23A010F128GM40) || defined(EFR32FG23A010F256GM40) || \
    defined(EFR32FG23A010F256GM48) || defined(EFR32FG23A010F512GM40) || \
    defined(EFR32FG23A010F512GM48) || defined(EFR32FG23A011F512GM40) || \
    defined(EFR32FG23A020F128GM40) || defined(EFR32FG23A020F256GM40) || \
    defined(EFR32FG23A020F256GM48) || defined(EFR32FG23A020F512GM40) || \
    defined(EFR32FG23A020F512GM48) || defined(EFR32FG23A021F512GM40) || \
    defined(EFR32FG23B010F128GM40) || defined(EFR32FG23B010F512GM48) || \
    defined(EFR32FG23B010F512IM40) || defined(EFR32FG23B010F512IM48) || \
    defined(EFR32FG23B020F128GM40) || defined(EFR32FG23B020F512IM40) || \
    defined(EFR32FG23B020F512IM48) || defined(EFR32FG23B021F512IM40) || \
    defined(EFR32FG23B021F512IM48) || defined(EFR32FG23L010F128GM40) || \
    defined(EFR32FG23L020F128GM40) || defined(EFR32ZG23A010F512GM40) || \
    defined(EFR32ZG23A010F512GM48) || defined(EFR32ZG23A020F512GM40) || \
    defined(EFR32ZG23A020F512GM48) || defined(EFR32ZG23B010F512IM40) || \
    defined(EFR32ZG23B010F512IM48) || defined(EFR32ZG23B011F512IM40) || \
    defined(EFR32ZG23B020F512IM40) || defined(EFR32ZG23B020F512IM48) || \
    defined(EFR32ZG23B021F512IM40)
#define BAREPROF_CHIP_EFR32XG23 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(BGM240PA22VNA) || defined(BGM240PA32VNA) || defined(BGM240PA32VNN) || \
    defined(BGM240PB22VNA) || defined(BGM240PB32VNA) || defined(BGM240PB32VNN) || \
    defined(BGM240SA22VNA) || defined(BGM240SB22VNA) || defined(BGM241SB22VNA) || \
    defined(BGM241SD22VNA) || defined(EFR32BG24A010F1024GJ42) || defined(EFR32BG24A010F1024IM40) \
    || defined(EFR32BG24A010F1024IM48) || defined(EFR32BG24A010F1536IM40) || \
    defined(EFR32BG24A010F1536IM48) || defined(EFR32BG24A020F1024IM40) || \
    defined(EFR32BG24A020F1024IM48) || defined(EFR32BG24A020F1536IM40) || \
    defined(EFR32BG24A610F1536IM40) || defined(EFR32BG24A620F1536IM40) || \
    defined(EFR32BG24B010F1024GJ42) || defined(EFR32BG24B010F1536IM40) || \
    defined(EFR32BG24B010F1536IM48) || defined(EFR32BG24B020F1536IM40) || \
    defined(EFR32BG24B110F1536IM48) || defined(EFR32BG24B210F1024IM48) || \
    defined(EFR32BG24B210F1536IM48) || defined(EFR32BG24B220F1024IM48) || \
    defined(EFR32BG24B310F1536IJ42) || defined(EFR32BG24B410F1536IJ42) || \
    defined(EFR32BG24B610F1536IM40) || defined(EFR32BG24B620F1536IM40) || \
    defined(EFR32BG24L010F768IM40) || defined(EFR32BG24L210F768IM40) || \
    defined(EFR32MG24A010F1024IM40) || defined(EFR32MG24A010F1024IM48) || \
    defined(EFR32MG24A010F1536GM40) || defined(EFR32MG24A010F1536GM48) || \
    defined(EFR32MG24A010F1536IM40) || defined(EFR32MG24A010F1536IM48) || \
    defined(EFR32MG24A010F768IM40) || defined(EFR32MG24A010F768IM48) || \
    defined(EFR32MG24A020F1024IM40) || defined(EFR32MG24A020F1024IM48) || \
    defined(EFR32MG24A020F1536GM40) || defined(EFR32MG24A020F1536GM48) || \
    defined(EFR32MG24A020F1536IM40) || defined(EFR32MG24A020F1536IM48) || \
    defined(EFR32MG24A020F768IM40) || defined(EFR32MG24A021F1024IM40) || \
    defined(EFR32MG24A110F1024IM48) || defined(EFR32MG24A110F1536GM48) || \
    defined(EFR32MG24A111F1536GM48) || defined(EFR32MG24A120F1536GM48) || \
    defined(EFR32MG24A121F1536GM48) || defined(EFR32MG24A410F1536IM40) || \
    defined(EFR32MG24A410F1536IM48) || defined(EFR32MG24A420F1536IM40) || \
    defined(EFR32MG24A420F1536IM48) || defined(EFR32MG24A610F1536IM40) || \
    defined(EFR32MG24A620F1536IM40) || defined(EFR32MG24B010F1024IM48) || \
    defined(EFR32MG24B010F1536IM40) || defined(EFR32MG24B010F1536IM48) || \
    defined(EFR32MG24B020F1024IM48) || defined(EFR32MG24B020F1536IM40) || \
    defined(EFR32MG24B020F1536IM48) || defined(EFR32MG24B110F1536GM48) || \
    defined(EFR32MG24B110F1536IM48) || defined(EFR32MG24B120F1536IM48) || \
    defined(EFR32MG24B210F1536IM40) || defined(EFR32MG24B210F1536IM48) || \
    defined(EFR32MG24B220F1536IM48) || defined(EFR32MG24B310F1536IM48) || \
    defined(EFR32MG24B610F1536IM40) || defined(MGM240L022RNF) || defined(MGM240L022VIF) || \
    defined(MGM240L022VNF) || defined(MGM240LA22UIF) || defined(MGM240LA22VIF) || \
    defined(MGM240LD22VIF) || defined(MGM240PA22VNA) || defined(MGM240PA32VNA) || \
    defined(MGM240PA32VNN) || defined(MGM240PB22VNA) || defined(MGM240PB32VNA) || \
    defined(MGM240PB32VNN) || defined(MGM240SA22VNA) || defined(MGM240SB22VNA) || \
    defined(MGM240SD22VNA)
#define BAREPROF_CHIP_EFR32XG24 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(BGM260PB22VNA) || defined(BGM260PB32VNA) || defined(EFM32PG26B101F512IL136) || \
    defined(EFM32PG26B101F512IM68) || defined(EFM32PG26B301F1024IL136) || \
    defined(EFM32PG26B301F1024IM68) || defined(EFM32PG26B301F2048IL136) || \
    defined(EFM32PG26B301F2048IM68) || defined(EFM32PG26B500F3200IL136) || \
    defined(EFM32PG26B500F3200IM48) || defined(EFM32PG26B500F3200IM68) || \
    defined(EFM32PG26B501F3200IL136) || defined(EFM32PG26B501F3200IM48) || \
    defined(EFM32PG26B501F3200IM68) || defined(EFR32BG26B311F1024IL136) || \
    defined(EFR32BG26B311F1024IM68) || defined(EFR32BG26B311F2048IL136) || \
    defined(EFR32BG26B311F2048IM48) || defined(EFR32BG26B311F2048IM68) || \
    defined(EFR32BG26B321F1024IM68) || defined(EFR32BG26B321F2048IM48) || \
    defined(EFR32BG26B321F2048IM68) || defined(EFR32BG26B410F3200IM48) || \
    defined(EFR32BG26B411F3200IM48) || defined(EFR32BG26B420F3200IM48) || \
    defined(EFR32BG26B421F3200IM48) || defined(EFR32BG26B510F3200IL136) || \
    defined(EFR32BG26B510F3200IM48) || defined(EFR32BG26B510F3200IM68) || \
    defined(EFR32BG26B511F3200IL136) || defined(EFR32BG26B511F3200IM48) || \
    defined(EFR32BG26B511F3200IM68) || defined(EFR32MG26B211F2048IM68) || \
    defined(EFR32MG26B211F3200IM48) || defined(EFR32MG26B221F2048IM68) || \
    defined(EFR32MG26B221F3200IM48) || defined(EFR32MG26B311F3200IL136) || \
    defined(EFR32MG26B410F3200IM48) || defined(EFR32MG26B410F3200IM68) || \
    defined(EFR32MG26B411F3200IM48) || defined(EFR32MG26B411F3200IM68) || \
    defined(EFR32MG26B420F3200IM48) || defined(EFR32MG26B420F3200IM68) || \
    defined(EFR32MG26B421F3200IM48) || defined(EFR32MG26B421F3200IM68) || \
    defined(EFR32MG26B510F3200IL136) || defined(EFR32MG26B510F3200IM48) || \
    defined(EFR32MG26B510F3200IM68) || defined(EFR32MG26B511F3200IL136) || \
    defined(EFR32MG26B511F3200IM48) || defined(EFR32MG26B511F3200IM68) || \
    defined(EFR32MG26B520F3200IM48) || defined(EFR32MG26B520F3200IM68) || \
    defined(EFR32MG26B521F3200IM48) || defined(EFR32MG26B521F3200IM68) || \
    defined(EFR32MG26B610F3200IM48) || defined(EFR32MG26B611F2048IM48) || defined(MGM260PB22VNA) \
    || defined(MGM260PB32VNA) || defined(MGM260PB32VNN) || defined(MGM260PD22VNA) || \
    defined(MGM260PD32VNA) || defined(MGM260PD32VNN)
#define BAREPROF_CHIP_EFR32XG26 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(EFM32PG28B200F512IM68) || defined(EFM32PG28B210F1024IM68) || \
    defined(EFM32PG28B300F512IM68) || defined(EFM32PG28B310F1024IM68) || \
    defined(EFR32FG28A010F1024GM48) || defined(EFR32FG28A010F1024GM68) || \
    defined(EFR32FG28A110F1024GM48) || defined(EFR32FG28A110F1024GM68) || \
    defined(EFR32FG28A112F1024GM48) || defined(EFR32FG28A112F1024GM68) || \
    defined(EFR32FG28A120F1024GM48) || defined(EFR32FG28A120F1024GM68) || \
    defined(EFR32FG28A122F1024GM48) || defined(EFR32FG28A122F1024GM68) || \
    defined(EFR32FG28B310F1024IM48) || defined(EFR32FG28B310F1024IM68) || \
    defined(EFR32FG28B312F1024IM48) || defined(EFR32FG28B312F1024IM68) || \
    defined(EFR32FG28B320F1024IM48) || defined(EFR32FG28B320F1024IM68) || \
    defined(EFR32FG28B322F1024IM48) || defined(EFR32FG28B322F1024IM68) || \
    defined(EFR32ZG28A110F1024GM48) || defined(EFR32ZG28A110F1024GM68) || \
    defined(EFR32ZG28A112F1024GM48) || defined(EFR32ZG28A112F1024GM68) || \
    defined(EFR32ZG28A120F1024GM48) || defined(EFR32ZG28A120F1024GM68) || \
    defined(EFR32ZG28A122F1024GM48) || defined(EFR32ZG28A122F1024GM68) || \
    defined(EFR32ZG28B310F1024IM48) || defined(EFR32ZG28B310F1024IM68) || \
    defined(EFR32ZG28B312F1024IM48) || defined(EFR32ZG28B312F1024IM68) || \
    defined(EFR32ZG28B320F1024IM48) || defined(EFR32ZG28B320F1024IM68) || \
    defined(EFR32ZG28B322F1024IM48) || defined(EFR32ZG28B322F1024IM68)
#define BAREPROF_CHIP_EFR32XG28 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(EFR32BG27C140F768IM32) || defined(EFR32BG27C140F768IM40) || \
    defined(EFR32BG27C230F768IM32) || defined(EFR32BG27C230F768IM40) || \
    defined(EFR32BG27C320F768GJ39) || defined(EFR32BG27C320F768IJ39) || \
    defined(EFR32MG27C140F768IM32) || defined(EFR32MG27C140F768IM40) || \
    defined(EFR32MG27C230F768IM32) || defined(EFR32MG27C230F768IM40)
#define BAREPROF_CHIP_EFR32XG27 1
#define BAREPROF_CHIP_BY_VENDOR 1
#elif defined(EFR32BG29B140F1024IM40) || defined(EFR32BG29B220F1024CJ45) || \
    defined(EFR32BG29B221F1024CJ45) || defined(EFR32BG29B230F1024CM40) || \
    defined(EFR32MG29B140F1024IM40) || defined(EFR32MG29B230F1024CM40)
#define BAREPROF_CHIP_EFR32XG29 1
#define BAREPROF_CHIP_BY_VENDOR 1
#endif

#if defined(BAREPROF_CHIP_STM32C0)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32C0)
#define BAREPROF_PRESET_RAM_KIB 6
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM14)
#define BAREPROF_PRESET_TIMER 0x40002000, 19, TIM14_IRQHandler, 0x40021040, 15, 0x4001580c, 15, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 16, TIM3_IRQHandler, 0x4002103c, 1, 0x40015808, 1, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 21, TIM16_IRQHandler, 0x40021040, 17, 0x4001580c, 17, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 22, TIM17_IRQHandler, 0x40021040, 18, 0x4001580c, 18, 0x4002103c, 27
#else
#error "On this chip, TIMER is one of TIM14, TIM3, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32C5)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32C5)
#define BAREPROF_PRESET_RAM_KIB 64
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM12)
#define BAREPROF_PRESET_TIMER 0x40001800, 58, TIM12_IRQHandler, 0x44020c9c, 6, 0x44024008, 6, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 40, TIM2_IRQHandler, 0x44020c9c, 0, 0x44024008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 41, TIM5_IRQHandler, 0x44020c9c, 3, 0x44024008, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 59, TIM15_IRQHandler, 0x44020ca4, 16, 0x44024010, 16, 0, 0
#else
#error "On this chip, TIMER is one of TIM12, TIM2, TIM5, TIM15"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32F07) || defined(BAREPROF_CHIP_STM32F0)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32F07)
#define BAREPROF_PRESET_RAM_KIB 16
#elif defined(BAREPROF_CHIP_STM32F0)
#define BAREPROF_PRESET_RAM_KIB 4
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM14)
#define BAREPROF_PRESET_TIMER 0x40002000, 19, TIM14_IRQHandler, 0x4002101c, 8, 0x40015808, 8, 0x40021018, 22
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 15, TIM2_IRQHandler, 0x4002101c, 0, 0x40015808, 0, 0x40021018, 22
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 16, TIM3_IRQHandler, 0x4002101c, 1, 0x40015808, 1, 0x40021018, 22
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 21, TIM16_IRQHandler, 0x40021018, 17, 0x4001580c, 17, 0x40021018, 22
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 22, TIM17_IRQHandler, 0x40021018, 18, 0x4001580c, 18, 0x40021018, 22
#else
#error "On this chip, TIMER is one of TIM14, TIM2, TIM3, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32F103XC)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32F103XC)
#define BAREPROF_PRESET_RAM_KIB 48
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 50, TIM5_IRQHandler, 0x4002101c, 3, 0xe0042004, 18, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x4002101c, 0, 0xe0042004, 11, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x4002101c, 1, 0xe0042004, 12, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x4002101c, 2, 0xe0042004, 13, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32F103X8)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32F103X8)
#define BAREPROF_PRESET_RAM_KIB 20
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x4002101c, 2, 0xe0042004, 13, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x4002101c, 0, 0xe0042004, 11, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x4002101c, 1, 0xe0042004, 12, 0, 0
#else
#error "On this chip, TIMER is one of TIM4, TIM2, TIM3"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32F1)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32F1)
#define BAREPROF_PRESET_RAM_KIB 4
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x4002101c, 1, 0xe0042004, 12, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x4002101c, 0, 0xe0042004, 11, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x4002101c, 2, 0xe0042004, 13, 0, 0
#else
#error "On this chip, TIMER is one of TIM3, TIM2, TIM4"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32F2) || defined(BAREPROF_CHIP_STM32F401) || \
    defined(BAREPROF_CHIP_STM32F4) || defined(BAREPROF_CHIP_STM32F7)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32F2)
#define BAREPROF_PRESET_RAM_KIB 64
#elif defined(BAREPROF_CHIP_STM32F401)
#define BAREPROF_PRESET_RAM_KIB 32
#elif defined(BAREPROF_CHIP_STM32F4)
#define BAREPROF_PRESET_RAM_KIB 128
#elif defined(BAREPROF_CHIP_STM32F7)
#define BAREPROF_PRESET_RAM_KIB 256
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 50, TIM5_IRQHandler, 0x40023840, 3, 0xe0042008, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x40023840, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x40023840, 1, 0xe0042008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x40023840, 2, 0xe0042008, 2, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32F37)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32F37)
#define BAREPROF_PRESET_RAM_KIB 16
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 50, TIM5_IRQHandler, 0x4002101c, 3, 0xe0042008, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x4002101c, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x4002101c, 1, 0xe0042008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x4002101c, 2, 0xe0042008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM12)
#define BAREPROF_PRESET_TIMER 0x40001800, 43, TIM12_IRQHandler, 0x4002101c, 6, 0xe0042008, 6, 0, 0
#elif defined(BAREPROF_TIMER_TIM13)
#define BAREPROF_PRESET_TIMER 0x40001c00, 44, TIM13_IRQHandler, 0x4002101c, 7, 0xe0042008, 7, 0, 0
#elif defined(BAREPROF_TIMER_TIM14)
#define BAREPROF_PRESET_TIMER 0x40002000, 45, TIM14_IRQHandler, 0x4002101c, 8, 0xe0042008, 8, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4, TIM12, TIM13, TIM14"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32F3)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32F3)
#define BAREPROF_PRESET_RAM_KIB 12
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x4002101c, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x4002101c, 1, 0xe0042008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x4002101c, 2, 0xe0042008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 24, TIM1_BRK_TIM15_IRQHandler, 0x40021018, 16, 0xe004200c, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 25, TIM1_UP_TIM16_IRQHandler, 0x40021018, 17, 0xe004200c, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 26, TIM1_TRG_COM_TIM17_IRQHandler, 0x40021018, 18, 0xe004200c, 4, 0, 0
#else
#error "On this chip, TIMER is one of TIM2, TIM3, TIM4, TIM15, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32G0B)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32G0B)
#define BAREPROF_PRESET_RAM_KIB 128
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM14)
#define BAREPROF_PRESET_TIMER 0x40002000, 19, TIM14_IRQHandler, 0x40021040, 15, 0x4001580c, 15, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 15, TIM2_IRQHandler, 0x4002103c, 0, 0x40015808, 0, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 20, TIM15_IRQHandler, 0x40021040, 16, 0x4001580c, 16, 0x4002103c, 27
#else
#error "On this chip, TIMER is one of TIM14, TIM2, TIM15"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32G07) || defined(BAREPROF_CHIP_STM32G0)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32G07)
#define BAREPROF_PRESET_RAM_KIB 32
#elif defined(BAREPROF_CHIP_STM32G0)
#define BAREPROF_PRESET_RAM_KIB 8
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM14)
#define BAREPROF_PRESET_TIMER 0x40002000, 19, TIM14_IRQHandler, 0x40021040, 15, 0x4001580c, 15, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 15, TIM2_IRQHandler, 0x4002103c, 0, 0x40015808, 0, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 16, TIM3_IRQHandler, 0x4002103c, 1, 0x40015808, 1, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 21, TIM16_IRQHandler, 0x40021040, 17, 0x4001580c, 17, 0x4002103c, 27
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 22, TIM17_IRQHandler, 0x40021040, 18, 0x4001580c, 18, 0x4002103c, 27
#else
#error "On this chip, TIMER is one of TIM14, TIM2, TIM3, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32G47)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32G47)
#define BAREPROF_PRESET_RAM_KIB 96
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x40021058, 2, 0xe0042008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x40021058, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x40021058, 1, 0xe0042008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 50, TIM5_IRQHandler, 0x40021058, 3, 0xe0042008, 3, 0, 0
#else
#error "On this chip, TIMER is one of TIM4, TIM2, TIM3, TIM5"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32G4)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32G4)
#define BAREPROF_PRESET_RAM_KIB 22
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x40021058, 2, 0xe0042008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x40021058, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x40021058, 1, 0xe0042008, 1, 0, 0
#else
#error "On this chip, TIMER is one of TIM4, TIM2, TIM3"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32H503)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32H503)
#define BAREPROF_PRESET_RAM_KIB 32
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 46, TIM3_IRQHandler, 0x44020c9c, 1, 0x44024008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 45, TIM2_IRQHandler, 0x44020c9c, 0, 0x44024008, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIM3, TIM2"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32H5)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32H5)
#define BAREPROF_PRESET_RAM_KIB 256
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 48, TIM5_IRQHandler, 0x44020c9c, 3, 0x44024008, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 45, TIM2_IRQHandler, 0x44020c9c, 0, 0x44024008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 46, TIM3_IRQHandler, 0x44020c9c, 1, 0x44024008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 47, TIM4_IRQHandler, 0x44020c9c, 2, 0x44024008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM12)
#define BAREPROF_PRESET_TIMER 0x40001800, 120, TIM12_IRQHandler, 0x44020c9c, 6, 0x44024008, 6, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 71, TIM15_IRQHandler, 0x44020ca4, 16, 0x44024010, 16, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4, TIM12, TIM15"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32H7A)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32H7A)
#define BAREPROF_PRESET_RAM_KIB 128
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 50, TIM5_IRQHandler, 0x58024548, 3, 0x5c00103c, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x58024548, 0, 0x5c00103c, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x58024548, 1, 0x5c00103c, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x58024548, 2, 0x5c00103c, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 116, TIM15_IRQHandler, 0x58024550, 16, 0x5c00104c, 16, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 117, TIM16_IRQHandler, 0x58024550, 17, 0x5c00104c, 17, 0, 0
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 118, TIM17_IRQHandler, 0x58024550, 18, 0x5c00104c, 18, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4, TIM15, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32H7R)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32H7R)
#define BAREPROF_PRESET_RAM_KIB 64
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 54, TIM5_IRQHandler, 0x58024548, 3, 0x5c00103c, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 51, TIM2_IRQHandler, 0x58024548, 0, 0x5c00103c, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM12)
#define BAREPROF_PRESET_TIMER 0x40001800, 113, TIM12_IRQHandler, 0x58024548, 6, 0x5c00103c, 6, 0, 0
#elif defined(BAREPROF_TIMER_TIM13)
#define BAREPROF_PRESET_TIMER 0x40001c00, 114, TIM13_IRQHandler, 0x58024548, 7, 0x5c00103c, 7, 0, 0
#elif defined(BAREPROF_TIMER_TIM14)
#define BAREPROF_PRESET_TIMER 0x40002000, 115, TIM14_IRQHandler, 0x58024548, 8, 0x5c00103c, 8, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM12, TIM13, TIM14"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32H74)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32H74)
#define BAREPROF_PRESET_RAM_KIB 128
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 50, TIM5_IRQHandler, 0x580244e8, 3, 0x5c00103c, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x580244e8, 0, 0x5c00103c, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x580244e8, 1, 0x5c00103c, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x580244e8, 2, 0x5c00103c, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 116, TIM15_IRQHandler, 0x580244f0, 16, 0x5c00104c, 16, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 117, TIM16_IRQHandler, 0x580244f0, 17, 0x5c00104c, 17, 0, 0
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 118, TIM17_IRQHandler, 0x580244f0, 18, 0x5c00104c, 18, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4, TIM15, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32L07) || defined(BAREPROF_CHIP_STM32L03) || \
    defined(BAREPROF_CHIP_STM32L0)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32L07)
#define BAREPROF_PRESET_RAM_KIB 20
#elif defined(BAREPROF_CHIP_STM32L03)
#define BAREPROF_PRESET_RAM_KIB 8
#elif defined(BAREPROF_CHIP_STM32L0)
#define BAREPROF_PRESET_RAM_KIB 2
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM21)
#define BAREPROF_PRESET_TIMER 0x40010800, 20, TIM21_IRQHandler, 0x40021034, 2, 0x4001580c, 2, 0x40021034, 22
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 15, TIM2_IRQHandler, 0x40021038, 0, 0x40015808, 0, 0x40021034, 22
#elif defined(BAREPROF_TIMER_TIM22)
#define BAREPROF_PRESET_TIMER 0x40011400, 22, TIM22_IRQHandler, 0x40021034, 5, 0x4001580c, 5, 0x40021034, 22
#else
#error "On this chip, TIMER is one of TIM21, TIM2, TIM22"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32L15) || defined(BAREPROF_CHIP_STM32L1)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32L15)
#define BAREPROF_PRESET_RAM_KIB 10
#elif defined(BAREPROF_CHIP_STM32L1)
#define BAREPROF_PRESET_RAM_KIB 4
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM11)
#define BAREPROF_PRESET_TIMER 0x40011000, 27, TIM11_IRQHandler, 0x40023820, 4, 0xe004200c, 4, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x40023824, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x40023824, 1, 0xe0042008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x40023824, 2, 0xe0042008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM9)
#define BAREPROF_PRESET_TIMER 0x40010800, 25, TIM9_IRQHandler, 0x40023820, 2, 0xe004200c, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM10)
#define BAREPROF_PRESET_TIMER 0x40010c00, 26, TIM10_IRQHandler, 0x40023820, 3, 0xe004200c, 3, 0, 0
#else
#error "On this chip, TIMER is one of TIM11, TIM2, TIM3, TIM4, TIM9, TIM10"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32L47)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32L47)
#define BAREPROF_PRESET_RAM_KIB 96
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 50, TIM5_IRQHandler, 0x40021058, 3, 0xe0042008, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x40021058, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 29, TIM3_IRQHandler, 0x40021058, 1, 0xe0042008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 30, TIM4_IRQHandler, 0x40021058, 2, 0xe0042008, 2, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32L4)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32L4)
#define BAREPROF_PRESET_RAM_KIB 40
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x40021058, 0, 0xe0042008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 24, TIM1_BRK_TIM15_IRQHandler, 0x40021060, 16, 0xe0042010, 16, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 25, TIM1_UP_TIM16_IRQHandler, 0x40021060, 17, 0xe0042010, 17, 0, 0
#else
#error "On this chip, TIMER is one of TIM2, TIM15, TIM16"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32L5)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32L5)
#define BAREPROF_PRESET_RAM_KIB 192
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 48, TIM5_IRQHandler, 0x40021058, 3, 0xe0044008, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 45, TIM2_IRQHandler, 0x40021058, 0, 0xe0044008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 46, TIM3_IRQHandler, 0x40021058, 1, 0xe0044008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 47, TIM4_IRQHandler, 0x40021058, 2, 0xe0044008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 69, TIM15_IRQHandler, 0x40021060, 16, 0xe0044010, 16, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 70, TIM16_IRQHandler, 0x40021060, 17, 0xe0044010, 17, 0, 0
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 71, TIM17_IRQHandler, 0x40021060, 18, 0xe0044010, 18, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4, TIM15, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32N6)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32N6)
#define BAREPROF_PRESET_RAM_KIB 512
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM14)
#define BAREPROF_PRESET_TIMER 0x40002000, 131, TIM14_IRQHandler, 0x46028264, 8, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 116, TIM2_IRQHandler, 0x46028264, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 117, TIM3_IRQHandler, 0x46028264, 1, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM13)
#define BAREPROF_PRESET_TIMER 0x40001c00, 130, TIM13_IRQHandler, 0x46028264, 7, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x42004000, 132, TIM15_IRQHandler, 0x4602826c, 16, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIM14, TIM2, TIM3, TIM13, TIM15"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32U0)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32U0)
#define BAREPROF_PRESET_RAM_KIB 12
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 20, TIM16_IRQHandler, 0x40021060, 17, 0x4001580c, 17, 0x40021050, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 15, TIM2_IRQHandler, 0x40021058, 0, 0x40015808, 0, 0x40021050, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 16, TIM3_IRQHandler, 0x40021058, 1, 0x40015808, 1, 0x40021050, 0
#else
#error "On this chip, TIMER is one of TIM16, TIM2, TIM3"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32U3)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32U3)
#define BAREPROF_PRESET_RAM_KIB 192
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 47, TIM4_IRQHandler, 0x40030c9c, 2, 0xe0044008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 45, TIM2_IRQHandler, 0x40030c9c, 0, 0xe0044008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 46, TIM3_IRQHandler, 0x40030c9c, 1, 0xe0044008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 69, TIM15_IRQHandler, 0x40030ca4, 16, 0xe0044010, 16, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 70, TIM16_IRQHandler, 0x40030ca4, 17, 0xe0044010, 17, 0, 0
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 71, TIM17_IRQHandler, 0x40030ca4, 18, 0xe0044010, 18, 0, 0
#else
#error "On this chip, TIMER is one of TIM4, TIM2, TIM3, TIM15, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32U5)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32U5)
#define BAREPROF_PRESET_RAM_KIB 192
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM5)
#define BAREPROF_PRESET_TIMER 0x40000c00, 48, TIM5_IRQHandler, 0x46020c9c, 3, 0xe0044008, 3, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 45, TIM2_IRQHandler, 0x46020c9c, 0, 0xe0044008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM3)
#define BAREPROF_PRESET_TIMER 0x40000400, 46, TIM3_IRQHandler, 0x46020c9c, 1, 0xe0044008, 1, 0, 0
#elif defined(BAREPROF_TIMER_TIM4)
#define BAREPROF_PRESET_TIMER 0x40000800, 47, TIM4_IRQHandler, 0x46020c9c, 2, 0xe0044008, 2, 0, 0
#elif defined(BAREPROF_TIMER_TIM15)
#define BAREPROF_PRESET_TIMER 0x40014000, 69, TIM15_IRQHandler, 0x46020ca4, 16, 0xe0044010, 16, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 70, TIM16_IRQHandler, 0x46020ca4, 17, 0xe0044010, 17, 0, 0
#elif defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 71, TIM17_IRQHandler, 0x46020ca4, 18, 0xe0044010, 18, 0, 0
#else
#error "On this chip, TIMER is one of TIM5, TIM2, TIM3, TIM4, TIM15, TIM16, TIM17"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32WB05)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32WB05)
#define BAREPROF_PRESET_RAM_KIB 23
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40006000, 27, TIM17_IRQHandler, 0x48400054, 2, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40002000, 10, TIM2_IRQHandler, 0x48400054, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40005000, 26, TIM16_IRQHandler, 0x48400054, 1, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIM17, TIM2, TIM16"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32WBA)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32WBA)
#define BAREPROF_PRESET_RAM_KIB 64
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 41, TIM2_IRQHandler, 0x46020c9c, 0, 0xe0044008, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 51, TIM16_IRQHandler, 0x46020ca4, 17, 0xe0044010, 17, 0, 0
#else
#error "On this chip, TIMER is one of TIM2, TIM16"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32WB1) || defined(BAREPROF_CHIP_STM32WB5)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32WB1)
#define BAREPROF_PRESET_RAM_KIB 12
#elif defined(BAREPROF_CHIP_STM32WB5)
#define BAREPROF_PRESET_RAM_KIB 32
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 28, TIM2_IRQHandler, 0x58000058, 0, 0xe004203c, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIM2"
#endif
#endif

#if defined(BAREPROF_CHIP_STM32WL)
#define BAREPROF_PRESET_STM32 1
#if defined(BAREPROF_CHIP_STM32WL)
#define BAREPROF_PRESET_RAM_KIB 20
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIM17)
#define BAREPROF_PRESET_TIMER 0x40014800, 29, TIM17_IRQHandler, 0x58000060, 18, 0xe004204c, 18, 0, 0
#elif defined(BAREPROF_TIMER_TIM2)
#define BAREPROF_PRESET_TIMER 0x40000000, 27, TIM2_IRQHandler, 0x58000058, 0, 0xe004203c, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIM16)
#define BAREPROF_PRESET_TIMER 0x40014400, 28, TIM16_IRQHandler, 0x58000060, 17, 0xe004204c, 17, 0, 0
#else
#error "On this chip, TIMER is one of TIM17, TIM2, TIM16"
#endif
#endif

#if defined(BAREPROF_CHIP_NRF51) || defined(BAREPROF_CHIP_NRF52810)
#define BAREPROF_PRESET_NRF 1
#if defined(BAREPROF_CHIP_NRF51)
#define BAREPROF_PRESET_RAM_KIB 16
#elif defined(BAREPROF_CHIP_NRF52810)
#define BAREPROF_PRESET_RAM_KIB 24
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x4000a000, 10, TIMER2_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x40008000, 8, TIMER0_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x40009000, 9, TIMER1_IRQHandler, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER2, TIMER0, TIMER1"
#endif
#endif

#if defined(BAREPROF_CHIP_NRF52820)
#define BAREPROF_PRESET_NRF 1
#if defined(BAREPROF_CHIP_NRF52820)
#define BAREPROF_PRESET_RAM_KIB 32
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER3)
#define BAREPROF_PRESET_TIMER 0x4001a000, 26, TIMER3_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x40008000, 8, TIMER0_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x40009000, 9, TIMER1_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x4000a000, 10, TIMER2_IRQHandler, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER3, TIMER0, TIMER1, TIMER2"
#endif
#endif

#if defined(BAREPROF_CHIP_NRF52840) || defined(BAREPROF_CHIP_NRF52832)
#define BAREPROF_PRESET_NRF 1
#if defined(BAREPROF_CHIP_NRF52840)
#define BAREPROF_PRESET_RAM_KIB 128
#elif defined(BAREPROF_CHIP_NRF52832)
#define BAREPROF_PRESET_RAM_KIB 32
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER3)
#define BAREPROF_PRESET_TIMER 0x4001a000, 26, TIMER3_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x40008000, 8, TIMER0_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x40009000, 9, TIMER1_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x4000a000, 10, TIMER2_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER4)
#define BAREPROF_PRESET_TIMER 0x4001b000, 27, TIMER4_IRQHandler, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER3, TIMER0, TIMER1, TIMER2, TIMER4"
#endif
#endif

#if defined(BAREPROF_CHIP_NRF5340_NETWORK)
#define BAREPROF_PRESET_NRF 1
#if defined(BAREPROF_CHIP_NRF5340_NETWORK)
#define BAREPROF_PRESET_RAM_KIB 64
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x41019000, 25, TIMER2_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x4100c000, 12, TIMER0_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x41018000, 24, TIMER1_IRQHandler, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER2, TIMER0, TIMER1"
#endif
#endif

#if defined(BAREPROF_CHIP_NRF5340) || defined(BAREPROF_CHIP_NRF91)
#define BAREPROF_PRESET_NRF 1
#if defined(BAREPROF_CHIP_NRF5340)
#define BAREPROF_PRESET_RAM_KIB 512
#elif defined(BAREPROF_CHIP_NRF91)
#define BAREPROF_PRESET_RAM_KIB 256
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x40011000, 17, TIMER2_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x4000f000, 15, TIMER0_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x40010000, 16, TIMER1_IRQHandler, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER2, TIMER0, TIMER1"
#endif
#endif

#if defined(BAREPROF_CHIP_NRF54L)
#define BAREPROF_PRESET_NRF 1
#if defined(BAREPROF_CHIP_NRF54L)
#define BAREPROF_PRESET_RAM_KIB 96
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER24)
#define BAREPROF_PRESET_TIMER 0x400ce000, 206, TIMER24_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER20)
#define BAREPROF_PRESET_TIMER 0x400ca000, 202, TIMER20_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER21)
#define BAREPROF_PRESET_TIMER 0x400cb000, 203, TIMER21_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER22)
#define BAREPROF_PRESET_TIMER 0x400cc000, 204, TIMER22_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER23)
#define BAREPROF_PRESET_TIMER 0x400cd000, 205, TIMER23_IRQHandler, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER24, TIMER20, TIMER21, TIMER22, TIMER23"
#endif
#endif

#if defined(BAREPROF_CHIP_RP2040)
#define BAREPROF_PRESET_RP 1
#if defined(BAREPROF_CHIP_RP2040)
#define BAREPROF_PRESET_RAM_KIB 256
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_ALARM2)
#define BAREPROF_PRESET_TIMER 0x40054000, 2, isr_irq2, 0x4000c000, 21, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_ALARM0)
#define BAREPROF_PRESET_TIMER 0x40054000, 0, isr_irq0, 0x4000c000, 21, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_ALARM1)
#define BAREPROF_PRESET_TIMER 0x40054000, 1, isr_irq1, 0x4000c000, 21, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_ALARM3)
#define BAREPROF_PRESET_TIMER 0x40054000, 3, isr_irq3, 0x4000c000, 21, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of ALARM2, ALARM0, ALARM1, ALARM3"
#endif
#endif

#if defined(BAREPROF_CHIP_RP2350_RISCV)
#define BAREPROF_PRESET_CLINT 1
#if defined(BAREPROF_CHIP_RP2350_RISCV)
#define BAREPROF_PRESET_RAM_KIB 512
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_MTIME)
#define BAREPROF_PRESET_TIMER 0xd0000000, 7, isr_riscv_machine_timer, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of MTIME"
#endif
#endif

#if defined(BAREPROF_CHIP_RP2350)
#define BAREPROF_PRESET_RP 1
#if defined(BAREPROF_CHIP_RP2350)
#define BAREPROF_PRESET_RAM_KIB 512
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_ALARM2)
#define BAREPROF_PRESET_TIMER 0x400b0000, 2, isr_irq2, 0x40020000, 23, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_ALARM0)
#define BAREPROF_PRESET_TIMER 0x400b0000, 0, isr_irq0, 0x40020000, 23, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_ALARM1)
#define BAREPROF_PRESET_TIMER 0x400b0000, 1, isr_irq1, 0x40020000, 23, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_ALARM3)
#define BAREPROF_PRESET_TIMER 0x400b0000, 3, isr_irq3, 0x40020000, 23, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of ALARM2, ALARM0, ALARM1, ALARM3"
#endif
#endif

#if defined(BAREPROF_CHIP_SAM3N) || defined(BAREPROF_CHIP_SAM3S) || defined(BAREPROF_CHIP_SAM4S)
#define BAREPROF_PRESET_SAM 1
#if defined(BAREPROF_CHIP_SAM3N)
#define BAREPROF_PRESET_RAM_KIB 4
#elif defined(BAREPROF_CHIP_SAM3S)
#define BAREPROF_PRESET_RAM_KIB 16
#elif defined(BAREPROF_CHIP_SAM4S)
#define BAREPROF_PRESET_RAM_KIB 64
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TC2)
#define BAREPROF_PRESET_TIMER 0x40010080, 25, TC2_Handler, 0x400e0410, 25, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TC0)
#define BAREPROF_PRESET_TIMER 0x40010000, 23, TC0_Handler, 0x400e0410, 23, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TC1)
#define BAREPROF_PRESET_TIMER 0x40010040, 24, TC1_Handler, 0x400e0410, 24, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TC2, TC0, TC1"
#endif
#endif

#if defined(BAREPROF_CHIP_SAM3U)
#define BAREPROF_PRESET_SAM 1
#if defined(BAREPROF_CHIP_SAM3U)
#define BAREPROF_PRESET_RAM_KIB 8
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TC2)
#define BAREPROF_PRESET_TIMER 0x40080080, 24, TC2_Handler, 0x400e0410, 24, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TC0)
#define BAREPROF_PRESET_TIMER 0x40080000, 22, TC0_Handler, 0x400e0410, 22, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TC1)
#define BAREPROF_PRESET_TIMER 0x40080040, 23, TC1_Handler, 0x400e0410, 23, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TC2, TC0, TC1"
#endif
#endif

#if defined(BAREPROF_CHIP_SAME70)
#define BAREPROF_PRESET_SAM 1
#if defined(BAREPROF_CHIP_SAME70)
#define BAREPROF_PRESET_RAM_KIB 256
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TC2)
#define BAREPROF_PRESET_TIMER 0x4000c080, 25, TC2_Handler, 0x400e0610, 25, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TC0)
#define BAREPROF_PRESET_TIMER 0x4000c000, 23, TC0_Handler, 0x400e0610, 23, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TC1)
#define BAREPROF_PRESET_TIMER 0x4000c040, 24, TC1_Handler, 0x400e0610, 24, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TC2, TC0, TC1"
#endif
#endif

#if defined(BAREPROF_CHIP_SAMD21X18) || defined(BAREPROF_CHIP_SAMD21X16) || \
    defined(BAREPROF_CHIP_SAMD21) || defined(BAREPROF_CHIP_SAMR21)
#define BAREPROF_PRESET_SAMD 1
#if defined(BAREPROF_CHIP_SAMD21X18)
#define BAREPROF_PRESET_RAM_KIB 32
#elif defined(BAREPROF_CHIP_SAMD21X16)
#define BAREPROF_PRESET_RAM_KIB 8
#elif defined(BAREPROF_CHIP_SAMD21)
#define BAREPROF_PRESET_RAM_KIB 4
#elif defined(BAREPROF_CHIP_SAMR21)
#define BAREPROF_PRESET_RAM_KIB 16
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TC4)
#define BAREPROF_PRESET_TIMER 0x42003000, 19, TC4_Handler, 0x40000420, 12, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TC6)
#define BAREPROF_PRESET_TIMER 0x42003800, 21, TC6_Handler, 0x40000420, 14, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TC4, TC6"
#endif
#endif

#if defined(BAREPROF_CHIP_IMXRT1011)
#define BAREPROF_PRESET_GPT 1
#if defined(BAREPROF_CHIP_IMXRT1011)
#define BAREPROF_PRESET_RAM_KIB 32
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_GPT1)
#define BAREPROF_PRESET_TIMER 0x401ec000, 30, GPT1_IRQHandler, 0x400fc06c, 20, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_GPT2)
#define BAREPROF_PRESET_TIMER 0x401f0000, 31, GPT2_IRQHandler, 0x400fc068, 24, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of GPT1, GPT2"
#endif
#endif

#if defined(BAREPROF_CHIP_IMXRT1015) || defined(BAREPROF_CHIP_IMXRT1050)
#define BAREPROF_PRESET_GPT 1
#if defined(BAREPROF_CHIP_IMXRT1015)
#define BAREPROF_PRESET_RAM_KIB 32
#elif defined(BAREPROF_CHIP_IMXRT1050)
#define BAREPROF_PRESET_RAM_KIB 64
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_GPT1)
#define BAREPROF_PRESET_TIMER 0x401ec000, 100, GPT1_IRQHandler, 0x400fc06c, 20, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_GPT2)
#define BAREPROF_PRESET_TIMER 0x401f0000, 101, GPT2_IRQHandler, 0x400fc068, 24, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of GPT1, GPT2"
#endif
#endif

#if defined(BAREPROF_CHIP_IMXRT500)
#define BAREPROF_PRESET_OSTIMER 1
#if defined(BAREPROF_CHIP_IMXRT500)
#define BAREPROF_PRESET_RAM_KIB 1024
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_OSTIMER0)
#define BAREPROF_PRESET_TIMER 0x40113000, 41, OS_EVENT_IRQHandler, 0x40021010, 27, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of OSTIMER0"
#endif
#endif

#if defined(BAREPROF_CHIP_EFR32XG21)
#define BAREPROF_PRESET_EFR32 1
#if defined(BAREPROF_CHIP_EFR32XG21)
#define BAREPROF_PRESET_RAM_KIB 64
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER3)
#define BAREPROF_PRESET_TIMER 0x50054000, 9, TIMER3_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x50048000, 6, TIMER0_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x5004c000, 7, TIMER1_IRQHandler, 0, 0, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x50050000, 8, TIMER2_IRQHandler, 0, 0, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER3, TIMER0, TIMER1, TIMER2"
#endif
#endif

#if defined(BAREPROF_CHIP_EFR32XG22)
#define BAREPROF_PRESET_EFR32 1
#if defined(BAREPROF_CHIP_EFR32XG22)
#define BAREPROF_PRESET_RAM_KIB 24
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER4)
#define BAREPROF_PRESET_TIMER 0x50058000, 11, TIMER4_IRQHandler, 0x50008068, 18, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x50048000, 7, TIMER0_IRQHandler, 0x50008064, 4, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x5004c000, 8, TIMER1_IRQHandler, 0x50008064, 5, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x50050000, 9, TIMER2_IRQHandler, 0x50008064, 6, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER3)
#define BAREPROF_PRESET_TIMER 0x50054000, 10, TIMER3_IRQHandler, 0x50008064, 7, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER4, TIMER0, TIMER1, TIMER2, TIMER3"
#endif
#endif

#if defined(BAREPROF_CHIP_EFR32XG23) || defined(BAREPROF_CHIP_EFR32XG24) || \
    defined(BAREPROF_CHIP_EFR32XG26) || defined(BAREPROF_CHIP_EFR32XG28)
#define BAREPROF_PRESET_EFR32 1
#if defined(BAREPROF_CHIP_EFR32XG23)
#define BAREPROF_PRESET_RAM_KIB 32
#elif defined(BAREPROF_CHIP_EFR32XG24)
#define BAREPROF_PRESET_RAM_KIB 64
#elif defined(BAREPROF_CHIP_EFR32XG26)
#define BAREPROF_PRESET_RAM_KIB 128
#elif defined(BAREPROF_CHIP_EFR32XG28)
#define BAREPROF_PRESET_RAM_KIB 128
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER4)
#define BAREPROF_PRESET_TIMER 0x50058000, 8, TIMER4_IRQHandler, 0x50008064, 8, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x50048000, 4, TIMER0_IRQHandler, 0x50008064, 4, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x5004c000, 5, TIMER1_IRQHandler, 0x50008064, 5, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x50050000, 6, TIMER2_IRQHandler, 0x50008064, 6, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER3)
#define BAREPROF_PRESET_TIMER 0x50054000, 7, TIMER3_IRQHandler, 0x50008064, 7, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER4, TIMER0, TIMER1, TIMER2, TIMER3"
#endif
#endif

#if defined(BAREPROF_CHIP_EFR32XG27) || defined(BAREPROF_CHIP_EFR32XG29)
#define BAREPROF_PRESET_EFR32 1
#if defined(BAREPROF_CHIP_EFR32XG27)
#define BAREPROF_PRESET_RAM_KIB 64
#elif defined(BAREPROF_CHIP_EFR32XG29)
#define BAREPROF_PRESET_RAM_KIB 192
#endif
#if !defined(BAREPROF_TIMER_NAMED) || defined(BAREPROF_TIMER_TIMER4)
#define BAREPROF_PRESET_TIMER 0x50058000, 14, TIMER4_IRQHandler, 0x50008068, 18, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER0)
#define BAREPROF_PRESET_TIMER 0x50048000, 10, TIMER0_IRQHandler, 0x50008064, 4, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER1)
#define BAREPROF_PRESET_TIMER 0x5004c000, 11, TIMER1_IRQHandler, 0x50008064, 5, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER2)
#define BAREPROF_PRESET_TIMER 0x50050000, 12, TIMER2_IRQHandler, 0x50008064, 6, 0, 0, 0, 0
#elif defined(BAREPROF_TIMER_TIMER3)
#define BAREPROF_PRESET_TIMER 0x50054000, 13, TIMER3_IRQHandler, 0x50008064, 7, 0, 0, 0, 0
#else
#error "On this chip, TIMER is one of TIMER4, TIMER0, TIMER1, TIMER2, TIMER3"
#endif
#endif
/* clang-format on */
